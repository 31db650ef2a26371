package evidence

import (
	"path"
	"slices"
	"strings"

	"assent/internal/base/lists"
)

// TestNGResults is the name of TestNG's own report.
const TestNGResults = "testng-results.xml"

// WithoutCopies keeps one account of each TestNG run. TestNG writes its own report and a JUnit copy in junitreports,
// and Maven and Gradle write theirs too. The build tool's is kept, since each forked JVM overwrites TestNG's.
func WithoutCopies(names []string) []string {
	written := map[string]bool{} // the files, and the folders in which a build tool's reports lie
	for _, name := range names {
		written[name] = true
		if strings.HasPrefix(path.Base(name), "TEST-") {
			written[path.Dir(name)] = true
		}
	}
	byBuildTool := func(folder string) bool {
		gradle := strings.Replace(folder, "build/reports/tests/", "build/test-results/", 1)
		return written[folder] || written[gradle]
	}
	return slices.DeleteFunc(names, func(name string) bool {
		folder := path.Dir(name)
		if path.Base(folder) == "junitreports" {
			return written[path.Join(path.Dir(folder), TestNGResults)]
		}
		return path.Base(name) == TestNGResults && byBuildTool(folder)
	})
}

// withoutProvenCopies is WithoutCopies for a folder, whose files may be of several runs and come with no exit code.
// A file that is named as a copy stays if it says anything that the others do not.
func withoutProvenCopies(reports []RunFile) []RunFile {
	originals := map[string]bool{}
	names := lists.Map(reports, func(file RunFile) string { return file.Name })
	testngFolders := map[string]bool{}
	for _, name := range names {
		if path.Base(name) == TestNGResults {
			testngFolders[path.Dir(name)] = true
		}
	}
	for _, name := range WithoutCopies(names) {
		// TestNG also writes JUnit into a folder for each suite, under names that assent test does not look for.
		inSuiteFolder := path.Dir(name) != "." && testngFolders[path.Dir(path.Dir(name))] && !testngFolders[path.Dir(name)]
		if !inSuiteFolder {
			originals[name] = true
		}
	}
	if len(originals) == len(reports) {
		return reports
	}
	said := map[Case]bool{}
	for _, report := range reports {
		if originals[report.Name] {
			for _, c := range readTests(report).Cases {
				said[byMethod(c)] = true
			}
			if len(said) > maxEntries {
				return reports // which are refused when they are read
			}
		}
	}
	return slices.DeleteFunc(reports, func(report RunFile) bool {
		if originals[report.Name] {
			return false
		}
		file := readTests(report)
		isNew := func(c Case) bool { return c.Status != Skipped && !said[byMethod(c)] }
		return file.Format != "" && len(file.Broken) == 0 && !slices.ContainsFunc(file.Cases, isNew)
	})
}

// byMethod keeps what all the reports of a TestNG run say alike of a case: its method, without parameters, and how it ended.
func byMethod(c Case) Case {
	if cut := strings.IndexAny(c.Name, "[("); cut > 0 {
		c.Name = c.Name[:cut]
	}
	return Case{Class: c.Class, Name: c.Name, Status: c.Status, Flaky: c.Flaky}
}
