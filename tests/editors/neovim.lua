-- Uses the documented set-up as a person would, and prints what it saw as JSON.
local setup, prompt, slow_prompt = unpack(arg)
dofile(setup)

local function wait_for(what, condition)
  assert(vim.wait(120000, condition, 20), "Gave up waiting for " .. what)
end

local function open(path)
  vim.cmd.edit(path)
  wait_for("the server", function() return vim.fn.exists(":AblatoRun") == 2 end)
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

local function diagnostics()
  return vim.tbl_map(function(each) return each.message end, vim.diagnostic.get(0))
end

local seen = { questions = {}, progress = {} }
vim.ui.select = function(choices, options, choose)
  table.insert(seen.questions, options.prompt)
  vim.schedule(function() choose(choices[1], 1) end)
end
vim.api.nvim_create_autocmd("LspProgress", {
  callback = function(event) table.insert(seen.progress, event.data.params.value.kind) end,
})

local client = open(prompt)
wait_for("a hint", function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label

vim.cmd.AblatoRun()
wait_for("verdicts", function() return table.concat(diagnostics()):find("ignored") ~= nil end)
seen.verdicts = diagnostics()

vim.fn.search("very best")
vim.lsp.buf.hover()
wait_for("the hover", function() return vim.b.lsp_floating_preview ~= nil end)
local hover = vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(hover, 0, -1, false), "\n")

local function has_filler() return vim.fn.search("very best", "nw") > 0 end
vim.lsp.buf.code_action({ apply = true, filter = function(each) return each.title:find("^Prune") end })
wait_for("the pruned text", function() return not has_filler() end)
vim.cmd.undo()
seen.undo_restores = has_filler()

vim.fn.append("$", "You run a bakery.")
wait_for("stale verdicts", function() return table.concat(diagnostics()):find("stale") ~= nil end)

vim.cmd.edit("README.md")

open(slow_prompt)
wait_for("the first run's end", function() return vim.list_contains(seen.progress, "end") end)
seen.progress = {}
vim.cmd.AblatoRun()
wait_for("a call", function() return vim.uv.fs_stat("called") ~= nil end)
vim.cmd.AblatoCancel()
wait_for("the cancelled run's end", function() return vim.list_contains(seen.progress, "end") end)
seen.verdicts_after_cancel = diagnostics()

vim.cmd.buffer(vim.fn.bufnr("README.md"))
seen.clients_of_a_readme = #vim.lsp.get_clients({ bufnr = 0 })
client:stop()
wait_for("the server's exit", function() return vim.lsp.get_client_by_id(client.id) == nil end)
io.stdout:write(vim.json.encode(seen))
