-- What the first release's daemon leaves out of a list, worked out from what it sends.

local M = {}

local function session_here(sessions)
  local folder, best = vim.fn.getcwd(), nil
  local root = vim.fs.root(folder, ".git")
  for _, session in ipairs(sessions) do
    local inside = session.checkout and vim.startswith(folder .. "/", session.checkout .. "/")
    if inside and session.checkout == (root or session.checkout) and not session.folded then
      best = (best and #best.checkout >= #session.checkout) and best or session
    end
  end
  return best and best.id
end

---@param list table
---@return table
function M.completed(list)
  local first = list.sessions and list.sessions[1]
  if not first or first.status_mark then
    return list
  end
  for _, session in ipairs(list.sessions) do
    local needs = session.needs
    session.status_mark = vim.fn.strcharpart(session.header, 0, 1)
    session.headline = session.goal and session.goal.text or session.title or ""
    local title, mark = session.project .. " needs you", needs and (session.since or "") .. needs.kind
    session.notices = needs and { { kind = "dialog", mark = mark, title = title, body = session.now } }
  end
  list.here, list.is_older = session_here(list.sessions), true
  return list
end

return M
