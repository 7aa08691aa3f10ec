-- What the diff view says: its list of files, and one file's two sides.

local rows = require("slated.rows")

local M = {}

local OMISSIONS = { binary = "binary", huge = "too large", unknown = "content not known" }
local MARKS = { added = "A", deleted = "D", modified = "M" }
local TONES = { added = "Added", deleted = "Removed", modified = "Changed" }

---@class slated.Side
---@field title string
---@field lines string[]
---@field name string? the file name that decides its highlighting

local function size(file)
  return file.omitted and (OMISSIONS[file.omitted] or file.omitted) or ("+%d −%d"):format(file.added, file.removed)
end

--- One line for each file, and then the notes. The marks are as `scratch.fill` takes them.
---@param diff table
---@return string[] lines, table[] marks
function M.listing(diff)
  local lines, marks = {}, {}
  for row, file in ipairs(diff.files) do
    local name = ("%s %s  "):format(MARKS[file.change] or "?", file.path)
    lines[row] = name .. size(file)
    vim.list_extend(marks, { { row - 1, 0, 1, TONES[file.change] }, { row - 1, #name, #size(file), "Comment" } })
  end
  for _, note in ipairs(diff.notes) do
    vim.list_extend(lines, { "", "Note: " .. note })
    table.insert(marks, { #lines - 1, 0, #lines[#lines], "DiagnosticWarn" })
  end
  return lines, marks
end

local function lines_of(text)
  return vim.split(text:gsub("\n$", ""), "\n", { plain = true })
end

local function is_crlf(text)
  return not text:gsub("\r\n", ""):find("\n")
end

---@param title string
---@param words string
---@return slated.Side[]
function M.message(title, words)
  return { { title = title, lines = lines_of(words) } }
end

--- Two sides where there are two to compare, else one.
---@param file table
---@return slated.Side[]
function M.sides(file)
  local function side(label, text)
    local ending = text ~= "" and not vim.endswith(text, "\n") and "no final newline" or ""
    return { title = rows.joined({ label, file.path, ending }, " · "), lines = lines_of(text), name = file.path }
  end

  if file.omitted then
    return M.message(file.path, ("This file was %s. It is not shown: %s."):format(file.change, size(file)))
  elseif not (file.before and file.after) then
    return { { title = "edits · " .. file.path, lines = lines_of(file.patch), name = "edits.diff" } }
  end
  local before, after = file.before, file.after
  if is_crlf(before) and is_crlf(after) then
    before, after = before:gsub("\r\n", "\n"), after:gsub("\r\n", "\n")
  end
  if file.change ~= "modified" then
    return { side(file.change, file.change == "added" and after or before) }
  elseif before == after then -- only its mode or a masked secret changed
    return { { title = "patch · " .. file.path, lines = lines_of(file.patch), name = "patch.diff" } }
  end
  return { side("before", before), side("after", after) }
end

return M
