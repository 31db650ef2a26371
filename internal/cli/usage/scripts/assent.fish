# Completion of assent for fish.
function __assent_complete
    set -l before (commandline -opc)
    set -l typed (commandline -ct)
    set -l offered ($before[1] __complete -- $before[2..] "$typed" 2>/dev/null)
    if set -q offered[1]
        printf '%s\n' $offered
    else
        __fish_complete_path "$typed"
    end
end
complete -c assent -f -a '(__assent_complete)'
