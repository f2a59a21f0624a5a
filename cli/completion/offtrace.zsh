#compdef offtrace
# offtrace lists the candidates; where it has none, file names are offered.
local -a candidates=(${(f)"$(${~words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
compadd -a candidates || _files
