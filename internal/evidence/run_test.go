package evidence_test

import (
	"archive/zip"
	"bytes"
	"io"
	"reflect"
	"testing"

	"assent/internal/base/problem"
	"assent/internal/evidence"
)

// zipped packs names and contents, in turn.
func zipped(t *testing.T, entries ...string) []byte {
	t.Helper()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for i := 0; i < len(entries); i += 2 {
		entry, err := archive.Create(entries[i])
		if err == nil {
			_, err = io.WriteString(entry, entries[i+1])
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func runsIn(data []byte) ([]evidence.Run, error) {
	return evidence.ReadRuns(bytes.NewReader(data), int64(len(data)))
}

func reportOf(name, text string) evidence.RunFile {
	return evidence.InMemory(name, []byte(text))
}

func TestRunsComeBackAsTheyWereWritten(t *testing.T) {
	var packed bytes.Buffer
	err := evidence.WriteRuns(&packed,
		evidence.Run{Commit: "c", ExitCode: 3, Shard: "1/2", Files: []evidence.RunFile{reportOf("a/junit.xml", "one"), reportOf("../b/junit.xml", "two")}},
		evidence.Run{Commit: "c", Variant: "arm"})
	if err != nil {
		t.Fatal(err)
	}
	runs, err := runsIn(packed.Bytes())
	if err != nil || len(runs) != 2 || runs[0].ExitCode != 3 || runs[0].Shard != "1/2" || runs[1].Variant != "arm" || len(runs[1].Files) != 0 {
		t.Fatalf("got %+v, %v", runs, err)
	}
	got := map[string]string{}
	for _, file := range runs[0].Files {
		content, err := file.Open()
		if err != nil {
			t.Fatal(err)
		}
		text, _ := io.ReadAll(content)
		got[file.Name] = string(text)
	}
	if want := map[string]string{"a/junit.xml": "one", "../b/junit.xml": "two"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAPlainZipIsOneRunOfItsFiles(t *testing.T) {
	runs, err := runsIn(zipped(t, "results/", "", "results/a.xml", "one", "__MACOSX/results/._a.xml", "junk", "results/.DS_Store", "junk"))
	if err != nil || len(runs) != 1 || len(runs[0].Files) != 1 || runs[0].Files[0].Name != "results/a.xml" {
		t.Errorf("got %+v, %v", runs, err)
	}
}

func TestAZipThatDoesNotAddUpIsRefused(t *testing.T) {
	const manifest, listing = "assent-runs.json", `{"version": 1, "runs": [{"files": [{"name": "a", "entry": "a"}]}]}`
	whole := zipped(t, "a", "one", manifest, listing)
	for name, data := range map[string][]byte{
		"a report is missing":  zipped(t, manifest, listing),
		"a report is unlisted": zipped(t, "a", "one", "b", "two", manifest, listing),
		"two have one name":    zipped(t, "a", "one", "a", "two", manifest, listing),
		"a later version":      zipped(t, manifest, `{"version": 2, "runs": [{}]}`),
		"a misspelt exit code": zipped(t, manifest, `{"version": 1, "runs": [{"exitcode": 1}]}`),
		"it is cut off":        whole[:len(whole)-30],
	} {
		if _, err := runsIn(data); !problem.Is(err, problem.Invalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheLimitsOfAZipFromBothSides(t *testing.T) {
	// Only the sizes that the entries state are read, so nothing need be packed.
	stating := func(files int, each uint64) []byte {
		var packed bytes.Buffer
		archive := zip.NewWriter(&packed)
		for range files {
			if _, err := archive.CreateRaw(&zip.FileHeader{Name: "a.xml", UncompressedSize64: each}); err != nil {
				t.Fatal(err)
			}
		}
		if err := archive.Close(); err != nil {
			t.Fatal(err)
		}
		return packed.Bytes()
	}
	for _, c := range []struct {
		files   int
		each    uint64
		refused bool
	}{{10_000, 1, false}, {10_001, 1, true}, {2, 64 << 20, false}, {1, 128<<20 + 1, true}, {2, 1 << 63, true}} {
		if _, err := runsIn(stating(c.files, c.each)); problem.Is(err, problem.TooLarge) != c.refused || err != nil && !c.refused {
			t.Errorf("%d files of %d bytes: %v", c.files, c.each, err)
		}
	}
}
