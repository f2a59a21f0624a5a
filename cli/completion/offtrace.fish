# offtrace lists the candidates, and fish adds file names.
function __offtrace_candidates
    set -l current (commandline --current-token)
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    offtrace __complete $words[2..] "$current" 2>/dev/null
end
complete --command offtrace --arguments '(__offtrace_candidates)'
