;;; hotc.el --- Heat templates through Eglot  -*- lexical-binding: t -*-

;; Needs Emacs 29 or later, and `yaml-mode' or `yaml-ts-mode'.

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((yaml-mode yaml-ts-mode) "hotc" "lsp")))

(add-hook 'yaml-mode-hook #'eglot-ensure)
(add-hook 'yaml-ts-mode-hook #'eglot-ensure)

(provide 'hotc)
