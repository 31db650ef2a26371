package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/model/spec"
)

const skillFile = "SKILL.md"

// manifestIn finds, by its content, the package manifest among a folder's own files. It is nil if there is none.
func manifestIn(folder string) (name string, manifest *spec.Spec, _ error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", nil, inFile(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))) || !isRegular(path) {
			continue
		}
		found, err := readManifest(path)
		switch {
		case problem.Is(err, problem.TooLarge): // a skill's data
		case err != nil:
			return "", nil, inFile(path, err)
		case found != nil && manifest != nil:
			return "", nil, problem.New(problem.Invalid, "Both %s and %s are package manifests. Keep one.", name, path)
		case found != nil:
			name, manifest = path, found
		}
	}
	return name, manifest, nil
}

func readManifest(name string) (*spec.Spec, error) {
	data, err := readFile(name)
	if err != nil {
		return nil, err
	}
	return spec.ReadManifest(data)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// readPackage takes the candidate's capabilities and assumptions from a manifest, or from the one beside a SKILL.md.
func (l *local) readPackage(console *Console, given string) (err error) {
	var manifest *spec.Spec
	name := given
	switch {
	case given == "":
		return nil
	case isFolder(given):
		name, manifest, err = manifestIn(given)
	case strings.EqualFold(filepath.Base(given), skillFile):
		name, manifest, err = manifestIn(filepath.Dir(given))
	default:
		manifest, err = readManifest(given)
		err = inFile(given, err)
	}
	switch {
	case err != nil:
		return err
	case manifest == nil:
		return problem.Field("--package", "%s has no package manifest, which is YAML or JSON with a package_id", given)
	case len(manifest.Questions) > 0:
		// A candidate has no requester to ask, and to go on would drop what the field demands.
		q := manifest.Questions[0]
		return inFile(name, problem.Line(q.Line, "%s %s Remove it, or start its name with x- if it is only a note.", q.Text, q.Why))
	}
	for key, value := range l.assumptions {
		if stated, both := manifest.Assumptions[key]; both && stated != value {
			return problem.Field("--assume", "%q is %q in %s", key, stated, name)
		}
		manifest.Assumptions[key] = value
	}
	for _, warning := range manifest.Warnings {
		console.warn("%s", warning)
	}
	l.capabilities, l.assumptions = manifest.Capabilities, manifest.Assumptions
	return nil
}
