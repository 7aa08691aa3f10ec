local client = require("slated.client")
local state = require("slated.state")

local M = {}

---@param options { socket: string?, interval: integer?, notify: boolean? }?
function M.setup(options)
  state.options = vim.tbl_extend("force", state.options, options or {})
  state.start()
end

--- This checkout's session, and how many others need you. Empty while the daemon is down.
---@return string
function M.text()
  state.start()
  local others, parts = 0, {}
  for _, session in ipairs(state.sessions or {}) do
    if session.id == state.here then
      table.insert(parts, session.status_mark .. " " .. session.row)
    elseif session.needs then
      others = others + 1
    end
  end
  if others > 0 then
    table.insert(parts, ("◆ %d %s you"):format(others, others == 1 and "needs" or "need"))
  end
  return table.concat(parts, " · ")
end

--- The same, safe inside a 'statusline'.
---@return string
function M.statusline()
  return (M.text():gsub("%%", "%%%%"))
end

---@param session table
local function label(session)
  local goal = session.goal and session.goal.text or ""
  local parts = { session.header, session.project .. " " .. (session.branch or ""), vim.fn.strcharpart(goal, 0, 60) }
  return table.concat(parts, "  ") .. (session.needs and (" › " .. session.now) or "")
end

---@param use fun(sessions: table[], here: string?)
local function with_sessions(use)
  state.start()
  client.get(state.socket(), state.route(), nil, function(reply)
    local list = client.decode(reply) or {}
    if not list.sessions then
      return vim.notify("slated: the daemon is not running; start it with `slatectl service start`")
    end
    use(list.sessions, list.here)
  end)
end

--- Choose a session, most urgent first, and show its details.
function M.pick()
  with_sessions(function(sessions)
    if #sessions == 0 then
      return vim.notify("slated: no sessions")
    end
    vim.ui.select(sessions, { prompt = "Sessions", kind = "slated", format_item = label }, function(session)
      if session then
        M.details(session.id)
      end
    end)
  end)
end

---@param id string? an id or its start; by default this checkout's session
function M.details(id)
  with_sessions(function(_, here)
    id = id or here
    if not id then
      return vim.notify("slated: no session in this checkout; :Slated lists them all")
    end
    require("slated.details").open(id)
  end)
end

return M
