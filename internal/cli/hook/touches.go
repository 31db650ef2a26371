package hook

import (
	"path"
	"slices"
	"strings"

	"assent/internal/model/action"
)

// changesFiles is true of the programs whose files touches must be able to name.
func changesFiles(program string) bool {
	return slices.Contains([]string{"rm", "unlink", "tee", "touch", "truncate", "sed", "gsed", "dd", "cp", "mv", "ln"}, program)
}

// touches adds the files that the usual file commands change, so that a contract can allow them
// without giving up its scope. What any other program writes is seen only by the gate.
func (f *parts) touches(args []word, s shell) {
	args = withFreeValues(args[0].text, args)
	if !allKnown(args) {
		return // the command is held as a whole, if it is one of these
	}
	var edited []word
	switch name := args[0].text; name {
	case "rm", "unlink":
		_, files := split(args[1:])
		f.each(action.Delete, files, s, f.removeUnlessIgnored)
	case "mkdir":
		_, folders := split(args[1:], "-m")
		for _, folder := range folders {
			f.made = append(f.made, path.Clean(within(s.dir, folder.text))+"/")
		}
	case "tee", "touch", "truncate":
		_, edited = split(args[1:], "-s", "-r", "-d", "-t")
	case "sed", "gsed":
		edited = editedInPlace(args[1:])
	case "curl", "wget":
		edited = requestOptionsOf(name).read(args[1:]).outputs
	case "dd":
		for _, arg := range args {
			if file, ok := strings.CutPrefix(arg.text, "of="); ok {
				edited = append(edited, word{file, true})
			}
		}
	case "cp", "mv", "ln":
		f.transfer(args, s)
		options, _ := split(args[1:])
		f.linked = f.linked || name == "ln" || (name == "cp" && hasOption(options, "sl", "--sym"))
	}
	f.each(action.Edit, edited, s, f.edit)
}

func (f *parts) each(operation string, files []word, s shell, do func(string)) {
	for _, file := range files {
		if whole, ok := f.locate(operation, file, s); ok {
			do(whole)
		}
	}
}

// split parts options from operands, and drops the values of the options that take one.
func split(args []word, valued ...string) (options []string, operands []word) {
	for i := 0; i < len(args); i++ {
		switch text := args[i].text; {
		case text == "--":
			return options, append(operands, args[i+1:]...)
		case len(text) < 2 || text[0] != '-':
			operands = append(operands, args[i])
		default:
			options = append(options, text)
			if slices.Contains(valued, text) {
				i++
			}
		}
	}
	return options, operands
}

// hasOption finds a short option, also among others, or the start of a long one.
func hasOption(options []string, letters, long string) bool {
	return slices.ContainsFunc(options, func(option string) bool {
		return strings.HasPrefix(option, long) || (option[1] != '-' && strings.ContainsAny(option, letters))
	})
}

func editedInPlace(args []word) []word {
	// On macOS, -i is followed by an empty word.
	args = slices.DeleteFunc(slices.Clone(args), func(w word) bool { return w.text == "" })
	options, files := split(args, "-e", "-f", "--expression", "--file")
	switch {
	case !hasOption(options, "iI", "--i") || len(files) == 0:
		return nil
	case slices.ContainsFunc(options, func(option string) bool {
		return strings.HasPrefix(option[1:], "-e") || strings.HasPrefix(option[1:], "-fi") || option[1] == 'e' || option[1] == 'f'
	}), len(files) == 1:
		return files
	}
	return files[1:] // the first is the script
}

func (f *parts) makes(folder string) bool {
	return slices.ContainsFunc(f.made, func(made string) bool { return strings.HasPrefix(made, path.Clean(folder)+"/") })
}

// transfer follows cp, mv and ln to each file that they would write.
func (f *parts) transfer(args []word, s shell) {
	options, files := split(args[1:])
	if len(files) < 2 || hasOption(options, "tTS", "--t") || hasOption(options, "", "--parents") || hasOption(options, "", "--no-t") {
		f.add(action.Shell, commandLine(args), "it cannot be told which files it changes")
		return
	}
	last := len(files) - 1
	into, ok := f.locate(action.Edit, files[last], s)
	if !ok {
		return
	}
	f.each(action.Edit, files[:last], s, func(from string) {
		to := into
		if isFolder(into) || f.makes(into) || last > 1 || strings.HasSuffix(into, "/") {
			to = into + "/" + path.Base(from)
		}
		names, all := filesIn(path.Clean(from))
		if !all {
			f.add(action.Edit, f.place.name(to), "the folder holds too many files to check each")
		}
		for _, name := range names {
			f.edit(to + name)
		}
		if args[0].text == "mv" {
			f.remove(from)
		}
	})
}
