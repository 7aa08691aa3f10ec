-- Requests to the daemon's socket. Nothing here waits: answers come to a callback.

local M = {}

local TIMEOUT = 10000

---@class slated.Reply
---@field status integer
---@field etag string?
---@field body string

--- The rule that every client shares.
---@return string
function M.default_socket()
  if (vim.env.SLATED_SOCKET or "") ~= "" then
    return vim.env.SLATED_SOCKET
  end
  local usual = vim.uv.os_homedir() .. "/.local/state/slated/slated.sock"
  return #usual <= 100 and usual or ("/tmp/slated-%d/slated.sock"):format(vim.uv.getuid())
end

---@param data string
---@return slated.Reply?
local function parse(data)
  local status, head, body = data:match("^HTTP/1%.%d (%d+)(.-)\r\n\r\n(.*)$")
  return status and { status = tonumber(status), etag = head:lower():match('\netag: (".-")'), body = body } or nil
end

--- The callback gets nil where the daemon does not answer.
---@param socket string
---@param target string
---@param etag string?
---@param callback fun(reply: slated.Reply?)
---@param timeout integer? milliseconds
function M.get(socket, target, etag, callback, timeout)
  local pipe, timer, chunks = assert(vim.uv.new_pipe()), assert(vim.uv.new_timer()), {}

  local function finish(reply)
    if not pipe:is_closing() then
      pipe:close()
      timer:close()
      vim.schedule(function()
        callback(reply)
      end)
    end
  end

  local function on_read(problem, chunk)
    if chunk then
      table.insert(chunks, chunk)
    else
      finish(not problem and parse(table.concat(chunks)) or nil)
    end
  end

  local function on_connect(problem)
    if problem then
      return finish(nil)
    end
    pipe:write(("GET %s HTTP/1.0\r\n%s\r\n"):format(target, etag and ("If-None-Match: " .. etag .. "\r\n") or ""))
    pipe:read_start(on_read)
  end

  timer:start(timeout or TIMEOUT, 0, finish)
  vim.uv.fs_stat(socket, function(_, stat)
    if stat and stat.uid == vim.uv.getuid() and not pipe:is_closing() then
      pipe:connect(socket, on_connect)
    else
      finish(nil)
    end
  end)
end

---@param reply slated.Reply?
---@return table?
function M.decode(reply)
  local ok, value = pcall(vim.json.decode, reply and reply.body or "", { luanil = { object = true } })
  return ok and type(value) == "table" and value or nil
end

--- Why a request gave no answer.
---@param reply slated.Reply?
---@return string
function M.problem(reply)
  if not reply then
    return "The daemon does not answer. Start it with `slatectl service start`."
  end
  return vim.tbl_get(M.decode(reply) or {}, "error", "message") or vim.trim(reply.body)
end

--- Text as one part of a route.
---@param text string
---@return string
function M.escaped(text)
  return (text:gsub("[^%w-]", function(byte)
    return ("%%%02X"):format(byte:byte())
  end))
end

return M
