package cli

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

// takeNamed adds a report, a zip or a folder that the command line names.
func (b *batch) takeNamed(name string) error {
	if name != standardInput && isFolder(name) {
		return b.takeFolder(name, os.DirFS(name))
	}
	data, err := reading(b.console, name, evidenceStart)
	if err != nil {
		return inFile(name, err)
	}
	return b.take(label(name), data, savedAs(name))
}

// takeFolder adds the reports in a folder as one run, and each zip of reports in it as if it had been named.
func (b *batch) takeFolder(label string, folder fs.FS) error {
	files, passedOver, err := listFolder(folder)
	if err != nil {
		return inFile(label, problem.New(problem.Invalid, "Not all of this folder can be read: %v.", err))
	}
	sifted, err := evidence.Sift(files)
	if err != nil {
		return inFile(label, err)
	}
	if len(passedOver) > 0 {
		b.console.warn("%s: Not searched: %s.", label, b.secrets.Text(some(passedOver)))
	}
	b.warnOfLeftOut(label, sifted.LeftOut)
	run := labelledRun{label: label, Run: evidence.Run{Mixed: true}}
	for _, file := range sifted.Reports {
		name := filepath.Join(label, file.Name)
		data, info, err := readSaved(folder, file)
		if err != nil {
			return inFile(name, err)
		}
		report, err := b.check(name, file.Name, data)
		if err != nil {
			return err
		}
		run.reports = append(run.reports, report)
		b.saved = append(b.saved, savedFile{name, info})
	}
	if len(sifted.Reports) > 0 || len(sifted.Zips) == 0 {
		b.loose = append(b.loose, run)
	}
	for _, file := range sifted.Zips {
		name := filepath.Join(label, file.Name)
		data, info, err := readSaved(folder, file)
		if err != nil {
			return inFile(name, err)
		}
		if err := b.take(name, data, info); err != nil {
			return err
		}
	}
	return nil
}

func readSaved(folder fs.FS, file evidence.RunFile) ([]byte, fs.FileInfo, error) {
	info, err := fs.Stat(folder, file.Name)
	if err != nil {
		return nil, nil, err
	}
	data, err := unpack(file)
	return data, info, err
}

// listFolder returns the files at any depth, also behind a link, and the names of what it did not look into.
func listFolder(folder fs.FS) (files []evidence.RunFile, passedOver []string, _ error) {
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			passedOver = append(passedOver, name)
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		info, err := fs.Stat(folder, name)
		if err != nil {
			return err
		}
		if !info.Mode().IsRegular() {
			passedOver = append(passedOver, asLine(name))
			return nil
		}
		files = append(files, evidence.RunFile{Name: name, Size: info.Size(), Open: func() (io.ReadCloser, error) { return folder.Open(name) }})
		return nil
	})
	return files, passedOver, err
}

// warnOfLeftOut tells which files of a folder or a zip are no reports.
func (b *batch) warnOfLeftOut(label string, names []string) {
	if len(names) > 0 {
		b.sifted = true
		b.console.warn("%s: %s", label, b.secrets.Text(evidence.LeftOutWarning(names)))
	}
}

// refuseEmpty refuses a folder or a zip that holds no report, unless a command that failed explains it.
func (b *batch) refuseEmpty(exitCode int) error {
	for _, run := range b.loose {
		if run.Mixed && len(run.reports) == 0 && exitCode == 0 {
			return inFile(run.label, evidence.NoReportAmong())
		}
	}
	return nil
}
