-- A floating window with one session's progress, as the daemon renders it.

local client = require("slated.client")
local state = require("slated.state")

local M = {}

local namespace = vim.api.nvim_create_namespace("slated")
local GROUPS = {
  ["1"] = "Title",
  ["2"] = "Comment",
  ["31"] = "DiagnosticError",
  ["32"] = "DiagnosticOk",
  ["33"] = "DiagnosticWarn",
  ["34"] = "DiagnosticInfo",
}

--- The daemon's colours become highlights. Escapes in transcript text never get this far.
---@param buffer integer
---@param text string
---@return integer lines
local function fill(buffer, text)
  local lines, marks = {}, {}
  for row, painted in ipairs(vim.split(text, "\n", { trimempty = true })) do
    local removed = 0
    lines[row] = painted:gsub("()\27%[(%d+)[%d;]*m(.-)\27%[0m()", function(start, code, words, stop)
      table.insert(marks, { row - 1, start - 1 - removed, #words, GROUPS[code] })
      removed = removed + stop - start - #words
      return words
    end)
  end
  vim.bo[buffer].modifiable = true
  vim.api.nvim_buf_set_lines(buffer, 0, -1, false, lines)
  vim.bo[buffer].modifiable = false
  vim.api.nvim_buf_clear_namespace(buffer, namespace, 0, -1)
  for _, mark in ipairs(marks) do
    vim.api.nvim_buf_set_extmark(
      buffer,
      namespace,
      mark[1],
      mark[2],
      { end_col = mark[2] + mark[3], hl_group = mark[4] }
    )
  end
  return #lines
end

---@param id string
function M.open(id)
  local buffer, width, why = vim.api.nvim_create_buf(false, true), math.max(20, math.min(90, vim.o.columns - 6)), 0
  vim.bo[buffer].bufhidden, vim.bo[buffer].filetype = "wipe", "slated"

  local function placement(lines)
    local height = math.max(1, math.min(lines, vim.o.lines - 6))
    local row, col = (vim.o.lines - height) / 2 - 1, (vim.o.columns - width) / 2
    return { relative = "editor", row = row, col = col, width = width, height = height }
  end

  local frame = { style = "minimal", border = "rounded", title = " slated ", footer = " w why · q close " }
  local window = vim.api.nvim_open_win(buffer, true, vim.tbl_extend("error", placement(1), frame))

  local function refresh()
    local route = ("/v1/sessions/%s?format=text&color=1&width=%d&why=%d"):format(
      vim.uri_encode(id, "rfc2396"),
      width,
      why
    )
    client.get(state.socket(), route, nil, function(reply)
      if vim.api.nvim_win_is_valid(window) and vim.api.nvim_buf_is_valid(buffer) then
        vim.api.nvim_win_set_config(
          window,
          placement(fill(buffer, reply and reply.body or "The daemon is not running."))
        )
      end
    end)
    return not vim.api.nvim_buf_is_valid(buffer) -- true removes the autocommand
  end

  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer, nowait = true })
  vim.keymap.set("n", "<Esc>", "<Cmd>close<CR>", { buffer = buffer })
  vim.keymap.set("n", "w", function()
    why = 1 - why
    refresh()
  end, { buffer = buffer })
  vim.api.nvim_create_autocmd("User", { pattern = "SlatedUpdate", callback = refresh })
  refresh()
end

return M
