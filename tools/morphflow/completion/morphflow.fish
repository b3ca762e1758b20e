complete --command morphflow --arguments '(morphflow complete (commandline --current-process --cut-at-cursor --tokenize)[2..] (commandline --current-token) 2>/dev/null)'
