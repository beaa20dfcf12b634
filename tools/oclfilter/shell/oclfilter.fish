complete --command oclfilter --arguments '(oclfilter --complete-after=(commandline --current-process --tokenize --cut-at-cursor)[-1] 2>/dev/null)'
