package evidence

import (
	"cmp"
	"slices"
	"strings"

	"assent/internal/base/lazyregexp"
)

// A log without runs is recognised by its $schema, or by its version if no other format's field came first.
var (
	sarifSchema      = lazyregexp.Regexp(`^\s*:\s*"[^"]{0,300}(?i:sarif)`)
	sarifVersionLast = lazyregexp.Regexp(`^\s*:\s*"2\.1\.0"\s*\}`)
)

func isSARIF(f topField) bool {
	return f.name == "runs" && (f.kind == '[' || f.kind == 'n') ||
		f.name == "$schema" && sarifSchema().Match(f.rest) || f.name == "version" && sarifVersionLast().Match(f.rest)
}

type sarifReader struct {
	*reportJSON
	file File
	run  *sarifRun
}

func readSARIF(data []byte) (*File, error) {
	r := &sarifReader{reportJSON: newReportJSON(data), file: File{Format: SARIF}}
	var version string
	err := r.fields(func(key string) error {
		switch key {
		case "version":
			err := r.words(&version)
			if err == nil && !strings.HasPrefix(version, "2.1") {
				return r.invalid("Assent reads SARIF 2.1, not %s. Have the tool write that version.", quote(version))
			}
			return err
		case "runs":
			return r.entryList(r.readRun)
		default:
			return r.skip()
		}
	})
	if err = cmp.Or(err, r.endReport()); err != nil {
		return nil, err
	}
	if version == "" {
		return nil, unreadable(1, `The file looks like SARIF, but lacks its "version": "2.1.0".`)
	}
	if len(r.file.Scans) == 0 {
		r.file.addScan(Scan{Tool: unnamed})
		r.file.cutScanShort(&r.file.Scans[0], "The file lists no run of any tool.")
	}
	return &r.file, nil
}

// readRun weighs the results only at the end, since the rules may follow them.
func (r *sarifReader) readRun() error {
	r.run = &sarifRun{}
	if err := r.fields(r.runField); err != nil {
		return err
	}
	scan := r.run.scan()
	if !r.run.listed {
		r.run.faults = addNote(r.run.faults, "has no list of results, as when it did not start.")
	}
	for _, fault := range r.run.faults {
		r.file.cutScanShort(&scan, "The run of "+scan.Tool+" "+fault)
	}
	if r.run.undecided {
		r.file.Warnings = addNote(r.file.Warnings, scan.Tool+" left some results open, or for a person to review. They fail no check.")
	}
	r.file.addScan(scan)
	return nil
}

func (r *sarifReader) runField(key string) error {
	switch key {
	case "tool":
		return r.fields(r.toolField)
	case "results":
		r.run.listed = !r.null()
		return r.entryList(r.result)
	case "invocations":
		return r.entryList(r.invocation)
	case "artifacts":
		return r.entryList(func() error {
			r.run.artifacts = append(r.run.artifacts, sarifPlace{})
			return r.only("location", func() error { return r.place(last(r.run.artifacts)) })
		})
	case "originalUriBaseIds":
		r.run.bases = map[string]sarifPlace{}
		return r.fields(func(name string) error {
			var base sarifPlace
			err := r.place(&base)
			if len(r.run.bases) < maxBases && len(base.uri) <= maxFindingText {
				r.run.bases[name] = base
			}
			return err
		})
	case "externalPropertyFileReferences":
		return r.fields(r.externalField)
	default:
		return r.skip()
	}
}

func (r *sarifReader) externalField(key string) error {
	if key == "results" || key == "driver" || key == "extensions" || key == "invocations" {
		r.run.faults = addNote(r.run.faults, "keeps its "+key+" in another file. Have the tool write a single one.")
	}
	return r.skip()
}

func (r *sarifReader) toolField(key string) error {
	switch key {
	case "driver":
		return r.component(&r.run.driver)
	case "extensions":
		return r.entryList(func() error {
			r.run.extensions = append(r.run.extensions, &sarifComponent{})
			return r.component(*last(r.run.extensions))
		})
	default:
		return r.skip()
	}
}

func (r *sarifReader) component(c *sarifComponent) error {
	return r.fields(func(key string) error {
		switch key {
		case "name":
			return r.brief(&c.name, maxFindingText)
		case "guid":
			return r.words(&c.guid)
		case "rules":
			return r.entryList(func() error {
				c.rules = append(c.rules, &sarifRule{})
				return r.rule(*last(c.rules))
			})
		default:
			return r.skip()
		}
	})
}

func (r *sarifReader) rule(rule *sarifRule) error {
	rule.level = Warning
	return r.fields(func(key string) error {
		switch key {
		case "id":
			return r.words(&rule.id)
		case "guid":
			return r.words(&rule.guid)
		case "shortDescription":
			return r.message(&rule.about)
		case "properties":
			return r.securitySeverity(&rule.severity)
		case "defaultConfiguration":
			return r.only("level", func() error { return r.level(&rule.level) })
		default:
			return r.skip()
		}
	})
}

func (r *sarifReader) invocation() error {
	index := r.run.invocations
	r.run.invocations++
	return r.fields(func(key string) error {
		switch key {
		case "executionSuccessful":
			var succeeded bool
			err := r.flag(&succeeded)
			if !succeeded {
				r.run.faults = addNote(r.run.faults, "did not succeed.")
			}
			return err
		case "workingDirectory":
			var folder sarifPlace
			err := r.place(&folder)
			if folder.uri != "" && len(r.run.workedIn) <= maxWorkedIn && !slices.Contains(r.run.workedIn, folder) {
				r.run.workedIn = append(r.run.workedIn, folder)
			}
			return err
		case "toolExecutionNotifications", "toolConfigurationNotifications":
			return r.list(r.notification)
		case "ruleConfigurationOverrides":
			return r.entryList(func() error { return r.override(index) })
		default:
			return r.skip()
		}
	})
}

// notification notes an error of the tool itself, after which its results are not complete.
func (r *sarifReader) notification() error {
	var (
		level Level
		said  string
	)
	err := r.fields(func(key string) error {
		switch key {
		case "level":
			return r.level(&level)
		case "message":
			return r.message(&said)
		default:
			return r.skip()
		}
	})
	if level == Error {
		r.run.faults = addNote(r.run.faults, "met an error: "+cmp.Or(said, "it does not say which."))
	}
	return err
}

func (r *sarifReader) override(invocation int) error {
	override := sarifOverride{invocation: invocation, rule: newSARIFReference()}
	err := r.fields(func(key string) error {
		switch key {
		case "descriptor":
			return r.reference(&override.rule)
		case "configuration":
			return r.only("level", func() error { return r.level(&override.level) })
		default:
			return r.skip()
		}
	})
	r.run.overrides = append(r.run.overrides, override)
	return err
}

func (r *sarifReader) message(into *string) error {
	return r.only("text", func() error { return r.brief(into, maxFindingText) })
}

// level takes a word that SARIF does not have, such as "critical", for an error.
func (r *sarifReader) level(into *Level) error {
	var word string
	err := r.words(&word)
	switch strings.ToLower(word) {
	case "":
	case "none", "note", "info":
		*into = Note
	case "warning":
		*into = Warning
	default:
		*into = Error
	}
	return err
}
