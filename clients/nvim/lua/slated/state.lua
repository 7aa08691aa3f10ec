-- The list of sessions, kept current by polling.

local client = require("slated.client")

local M = {
  ---@type { socket: string?, interval: integer, notify: boolean }
  options = { socket = nil, interval = 1000, notify = true },
  --- Nil while the daemon is down.
  ---@type table[]?
  sessions = nil,
}

local started, etag = false, nil
---@type table<string, string>?
local waiting = nil

function M.socket()
  return M.options.socket or client.default_socket()
end

--- One notice for each new reason to need the person, and none for what was so at the start.
local function announce(sessions)
  local now = {}
  for _, session in ipairs(sessions) do
    if session.needs then
      now[session.id] = (session.since or "") .. session.needs.kind
      if waiting and waiting[session.id] ~= now[session.id] and M.options.notify then
        vim.notify(("%s needs you: %s"):format(session.project, session.now), vim.log.levels.WARN, { title = "slated" })
      end
    end
  end
  waiting = now
end

local function poll()
  client.get(M.socket(), "/v1/sessions", etag, function(reply)
    vim.defer_fn(poll, M.options.interval)
    if reply and reply.status == 304 then
      return
    end
    local before = M.sessions
    M.sessions = (client.decode(reply) or {}).sessions
    etag = M.sessions and reply and reply.etag or nil
    if M.sessions then
      announce(M.sessions)
    end
    if M.sessions ~= before then
      vim.api.nvim_exec_autocmds("User", { pattern = "SlatedUpdate", modeline = false })
      vim.cmd.redrawstatus({ bang = true })
    end
  end)
end

function M.start()
  if not started then
    started = true
    poll()
  end
end

--- The most urgent session of the checkout that holds the working directory.
---@param sessions table[]
---@return table?
function M.here(sessions)
  local folder, best = vim.fn.getcwd(), nil
  local checkout = vim.fs.root(folder, ".git")
  for _, session in ipairs(sessions) do
    local inside = session.checkout and vim.startswith(folder .. "/", session.checkout .. "/")
    if inside and session.checkout == (checkout or session.checkout) and not session.folded then
      best = (best and #best.checkout >= #session.checkout) and best or session
    end
  end
  return best
end

return M
