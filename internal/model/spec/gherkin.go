package spec

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"assent/internal/base/lazyregexp"
	"assent/internal/base/lists"
	"assent/internal/base/problem"
	"assent/internal/model/contract"
)

// Gherkin is the format of Cucumber's .feature files.
const Gherkin Format = "gherkin"

// maxGherkinLine is under what the parser's scanner can hold.
const maxGherkinLine = 60_000

var (
	languageLine = lazyregexp.Regexp(`^#\s*language\s*:\s*([a-zA-Z_-]+)$`)
	parserFault  = lazyregexp.Regexp(`\((\d+):\d+\): ([^\n]*)`)
)

// readGherkin makes an obligation of each scenario, checked by the test case of its name.
func readGherkin(f *file) (*Spec, error) {
	dialect, err := dialectOf(f.text)
	if dialect == nil {
		return nil, err
	}
	parsed, err := gherkin.ParseGherkinDocument(strings.NewReader(f.text), func() string { return "" })
	if err != nil {
		return nil, gherkinFault(err)
	}
	feature := parsed.Feature
	if feature == nil {
		return nil, nil
	}
	r := featureReader{Spec: newSpec(Gherkin, cmp.Or(oneLine(feature.Name), "Untitled feature")), dialect: dialect, name: oneLine(feature.Name), pytestNames: map[string]bool{}}
	r.words = []string{tagWords(feature.Tags), r.description(feature.Description, feature.Location)}
	background := ""
	for _, child := range feature.Children {
		switch {
		case child.Background != nil:
			background = r.background(child.Background)
		case child.Scenario != nil:
			err = r.scenario(child.Scenario, "", background)
		case child.Rule != nil:
			err = r.rule(child.Rule, background)
		}
		if err != nil {
			return nil, err
		}
	}
	r.Document.Intent = cmp.Or(paragraphs(r.words...), r.Document.Title)
	return r.promising("Gherkin")
}

// dialectOf returns the language of a text that opens with a feature and has a scenario, or nil.
func dialectOf(text string) (*gherkin.Dialect, error) {
	dialect := gherkin.DialectsBuiltin().GetDialect(gherkin.DefaultDialect)
	number, opened, hasScenario := 0, false, false
	for line := range strings.Lines(text) {
		number++
		if opened && len(line) > maxGherkinLine {
			return nil, problem.Line(number, "this line is too long for Gherkin; break it up")
		}
		line = strings.TrimSpace(line)
		switch {
		case opened:
			hasScenario = hasScenario || opensScenario(dialect, line)
		case len(line) > maxGherkinLine:
			return nil, nil
		case languageLine().MatchString(line):
			language := languageLine().FindStringSubmatch(line)[1]
			dialect = cmp.Or(gherkin.DialectsBuiltin().GetDialect(language), dialect)
		case line == "" || line[0] == '#' || line[0] == '@':
		case !opensWith(line, dialect.FeatureKeywords()):
			return nil, nil
		default:
			opened = true
		}
	}
	if !hasScenario {
		return nil, nil
	}
	return dialect, nil
}

// opensWith also takes a keyword in another letter case or with a space before its colon, which Cucumber does not.
func opensWith(line string, keywords []string) bool {
	word, _, found := strings.Cut(line, ":")
	return found && slices.ContainsFunc(keywords, func(keyword string) bool { return strings.EqualFold(strings.TrimSpace(word), keyword) })
}

func opensScenario(dialect *gherkin.Dialect, line string) bool {
	return opensWith(line, dialect.ScenarioKeywords()) || opensWith(line, dialect.ScenarioOutlineKeywords())
}

func gherkinFault(err error) error {
	found := parserFault().FindStringSubmatch(err.Error())
	if found == nil {
		return problem.New(problem.Invalid, "This is not valid Gherkin: %.300v", err)
	}
	line, _ := strconv.Atoi(found[1]) // the pattern took only digits
	if _, got, unexpected := strings.Cut(found[2], ", got "); unexpected {
		return problem.Line(line, "Gherkin does not allow “%.200s” here; check its keyword, or make it a comment with #", oneLine(strings.Trim(got, "'")))
	}
	return problem.Line(line, "this is not valid Gherkin: %.300s", found[2])
}

type featureReader struct {
	*Spec
	dialect *gherkin.Dialect
	name    string
	// words are what belongs to no scenario.
	words       []string
	pytestNames map[string]bool
}

// description asks about a scenario whose keyword is mistyped, which the parser takes for prose and no runner runs.
func (r *featureReader) description(text string, under *messages.Location) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if opensScenario(r.dialect, line) {
			r.ask(Question{Text: "Is this a scenario? “" + excerpt(line) + "”", Why: "Its keyword is not written as Gherkin has it, so no test would run it.", Line: int(under.Line)})
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (r *featureReader) background(b *messages.Background) string {
	return paragraphs(headed(b.Keyword, b.Name), r.description(b.Description, b.Location), stepWords(b.Steps))
}

func (r *featureReader) rule(rule *messages.Rule, background string) error {
	own := paragraphs(headed(rule.Keyword, rule.Name), tagWords(rule.Tags), r.description(rule.Description, rule.Location))
	before := len(r.Document.Obligations)
	for _, child := range rule.Children {
		if child.Background != nil {
			own = paragraphs(own, r.background(child.Background))
		} else if err := r.scenario(child.Scenario, oneLine(rule.Name), paragraphs(background, own)); err != nil {
			return err
		}
	}
	if len(r.Document.Obligations) == before {
		r.words = append(r.words, background, own)
		r.warn(int(rule.Location.Line), "This rule has no scenario, so nothing checks it.")
	}
	return nil
}

// scenario repeats the background and the rule in each detail, so that changing those needs each accepted again.
func (r *featureReader) scenario(s *messages.Scenario, rule, context string) error {
	name, line := oneLine(s.Name), int(s.Location.Line)
	if !saysSomething(name) || len(r.name)+len(rule)+len(name) > 450 {
		return problem.Line(line, "a scenario's test is found by its name; give it one, of at most 450 bytes with those of its feature and its rule")
	}
	if len(s.Steps) == 0 {
		r.ask(Question{Text: "What are the steps of “" + name + "”?", Why: "The scenario has none, and a test that does nothing may pass.", Affects: []string{slug(name)}, Line: line})
	}
	parts := []string{context, tagWords(s.Tags), r.description(s.Description, s.Location), stepWords(s.Steps)}
	if context != "" {
		parts[0] = paragraphs(context, headed(s.Keyword, ""))
	}
	for _, examples := range s.Examples {
		parts = append(parts, headed(examples.Keyword, examples.Name), tagWords(examples.Tags), r.description(examples.Description, examples.Location))
		if examples.TableHeader != nil {
			parts = append(parts, tableWords(append([]*messages.TableRow{examples.TableHeader}, examples.TableBody...)))
		}
	}
	o := contract.Obligation{ID: slug(name), Statement: name, Detail: paragraphs(parts...), Origin: contract.FromSource, Strength: contract.Must}
	o.Checks = []contract.Check{scenarioCheck(o.ID, r.name, rule, r.pytestName(name), s)}
	if err := r.add(o, line); err != nil {
		return err
	}
	r.askMarkers([]block{{text: paragraphs(name, o.Detail), line: line, owner: o.ID}})
	return r.withinLimits()
}

func headed(keyword, name string) string { return strings.TrimSpace(keyword + ": " + oneLine(name)) }

func paragraphs(parts ...string) string {
	return strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), "\n\n")
}

func tagWords(tags []*messages.Tag) string {
	return strings.Join(lists.Map(tags, func(tag *messages.Tag) string { return tag.Name }), " ")
}

func stepWords(steps []*messages.Step) string {
	var out strings.Builder
	for _, step := range steps {
		out.WriteString("- " + oneLine(strings.TrimPrefix(step.Keyword, "* ")+step.Text) + "\n")
		if step.DocString != nil {
			out.WriteString("\n````" + step.DocString.MediaType + "\n" + step.DocString.Content + "\n````\n\n")
		}
		if step.DataTable != nil {
			out.WriteString("\n" + tableWords(step.DataTable.Rows) + "\n\n")
		}
	}
	return strings.TrimSpace(out.String())
}

func tableWords(rows []*messages.TableRow) string {
	escaped := strings.NewReplacer("|", `\|`, "\n", `\n`)
	var lines []string
	for i, row := range rows {
		cells := lists.Map(row.Cells, func(cell *messages.TableCell) string { return escaped.Replace(cell.Value) })
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			lines = append(lines, strings.Repeat("|---", len(cells))+"|")
		}
	}
	return strings.Join(lines, "\n")
}
