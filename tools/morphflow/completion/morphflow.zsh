#compdef morphflow

local -a found
found=(${(f)"$(${words[1]} complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -S '' -- ${(M)found:#*=}
compadd -- ${found:#*=}
compset -P '*='
_files
