complete --command oclfilter --arguments '(oclfilter --complete-after=(commandline --current-process --tokenize --cut-at-cursor)[-1] 2>/dev/null)'
for option in depth border device format
    complete --command oclfilter --long-option $option --exclusive --arguments "(oclfilter --complete-after=--$option)"
end
