package testrun

import (
	"path"
	"slices"
	"strings"
)

const testngResults = "testng-results.xml"

// withoutCopies keeps one account of each TestNG run. TestNG writes its own report and a JUnit copy in junitreports,
// and Maven and Gradle write theirs too. The build tool's is kept, since each forked JVM overwrites TestNG's.
func withoutCopies(names []string) []string {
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
			return written[path.Join(path.Dir(folder), testngResults)]
		}
		return path.Base(name) == testngResults && byBuildTool(folder)
	})
}
