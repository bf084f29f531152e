-- Starts hotc's language server for YAML and JSON buffers. It leaves alone the
-- files that are not Heat's. For Neovim 0.7 and later.
vim.filetype.add({ extension = { hot = "yaml", template = "yaml" } })

---@type integer?
local client

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("hotc", {}),
  pattern = { "yaml", "json" },
  ---@param event {buf: integer}
  callback = function(event)
    -- One server is enough: it finds each file's project by itself.
    local config = { name = "hotc", cmd = { "hotc", "lsp" }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(config)
    else
      client = client or vim.lsp.start_client(config)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
