package spec

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"assent/internal/base/duration"
	"assent/internal/base/lazyregexp"
	"assent/internal/base/validate"
)

var (
	freshnessCue = lazyregexp.Regexp(`(?i)fresh|stale|valid.until|max.age|older than`)
	cadenceCue   = lazyregexp.Regexp(`(?i)fresh|stale|valid.until|max.age|older than|self.driven|re-?check|cadence|at least|\b(?:every|hourly|daily|nightly|weekly|monthly)\b`)
	rateLimit    = lazyregexp.Regexp(`(?i)(?:at most|no more than|not more than) (?:once|twice|every)[^,;.]*`)
	lengthOfTime = lazyregexp.Regexp(`\b(?:(\d{1,6}(?:\.\d+)?)[ -]?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|months?|years?)` +
		`|((?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)[ -][a-z]+|half an?|[a-z]+)[ -](second|minute|hour|day|week|month|year)s?` +
		`|(twice )?(hourly|daily|nightly|weekly|monthly))\b`)
)

// freshness returns, for each node, the shortest time that its Continuity, or its Maintains outside
// any facet, lets it go unchecked.
func (s *Spec) freshness(sections []section) map[string]duration.Duration {
	ages := map[string]duration.Duration{}
	for _, c := range sections {
		switch c.name {
		case "continuity":
			for _, b := range c.blocks {
				if !b.fenced && cadenceCue().MatchString(b.text) {
					ages[c.node] = shorter(ages[c.node], shortestIn(b.text))
				}
			}
		case "maintains":
			entries, loose := c.entries(true)
			for _, e := range append(entries, entry{blocks: loose}) {
				if e.name == "" {
					ages[c.node] = shorter(ages[c.node], e.freshness())
				}
			}
		}
	}
	for _, c := range sections {
		if c.name == "continuity" && ages[c.node] == 0 && strings.Contains(strings.ToLower(render(c.blocks)), "self-driven") {
			s.warn(c.heading.line, "Continuity is self-driven, but gives no length of time such as “every 6h”, so evidence does not expire by it.")
		}
	}
	return ages
}

func (e entry) freshness() (age duration.Duration) {
	for _, b := range e.blocks {
		if text := e.lead.text + " " + b.text; !b.fenced && freshnessCue().MatchString(text) {
			age = shorter(age, shortestIn(text))
		}
	}
	return age
}

// shorter takes zero for no limit.
func shorter(a, b duration.Duration) duration.Duration {
	if a == 0 || b == 0 {
		return a + b
	}
	return min(a, b)
}

func shortestIn(text string) (age duration.Duration) {
	text = rateLimit().ReplaceAllString(strings.ToLower(oneLine(text)), "")
	for _, match := range lengthOfTime().FindAllStringSubmatch(text, -1) {
		count := quantity(match[1] + match[3] + match[5])
		if match[6] != "" && match[5] == "" {
			count = 1
		}
		const century = 36500 * 24 * 3600
		if seconds := count * unit(match[2]+match[4]+match[6]).Seconds(); seconds <= century {
			age = shorter(age, duration.Duration(time.Duration(seconds)*time.Second))
		}
	}
	return age
}

func unit(word string) time.Duration {
	const day = 24 * time.Hour
	if strings.HasPrefix(word, "mo") {
		return 30 * day
	}
	return map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': day, 'n': day, 'w': 7 * day, 'y': 365 * day}[word[0]]
}

// quantity reads a number in digits or in English, and returns 0 for any other word.
func quantity(words string) (n float64) {
	switch {
	case words == "":
		return 0
	case words[0] <= '9':
		n, _ = strconv.ParseFloat(words, 64) // the pattern took only digits
		return n
	case strings.HasPrefix(words, "half") || words == "twice ":
		return 0.5
	case slices.Contains([]string{"a", "an", "every", "each", "per"}, words):
		return 1
	}
	small := strings.Fields("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens := strings.Fields("ten twenty thirty forty fifty sixty seventy eighty ninety")
	for word := range strings.FieldsSeq(strings.ReplaceAll(words, "-", " ")) {
		n += float64(max(1+slices.Index(small, word), 10*(1+slices.Index(tens, word))))
	}
	return n
}

var (
	clauseEnd      = lazyregexp.Regexp(`;|\.(?:\s|$)| — `)
	materialLabel  = lazyregexp.Regexp(`(?:^|[^\w-])material\b[^:,]{0,30}:(.*)`)
	materialSaid   = lazyregexp.Regexp(`(.*)\b(?:is|are) material\b`)
	immaterial     = lazyregexp.Regexp(`(?:[^,:]*\b(?:is|are) )?\b(?:im|non-|not )material\b`)
	aside          = lazyregexp.Regexp(`\([^()]*\)`)
	orderingAside  = lazyregexp.Regexp(`(?i)\((?:(?:keyed|ordered|sorted) )?by [^()]*\)|(?:keyed|ordered|sorted) by \S+`)
	quotedField    = lazyregexp.Regexp("`([\\pL_][\\pL\\pN_.-]{0,99})`")
	remarkOpens    = lazyregexp.Regexp(`^(?:which|so|because|since|(?:kept|\w+ed) (?:on|in|so|for|by|to|across))\b`)
	fieldSeparator = lazyregexp.Regexp(`\b(?:and|plus)\b`)
	fieldPhrase    = lazyregexp.Regexp(`^\s*(?:(?:the|an?|its|each|only) )*([\pL\pN_-]{1,30}(?: [\pL\pN_-]{1,30}){0,2})\s*$`)
)

// material returns the fields that an entry calls material: those in backticks, or else each short phrase.
// It also returns the phrases that gave no field.
func (e entry) material() (fields, unread []string) {
	parts := []string{e.lead.text}
	for _, b := range e.blocks {
		// A list goes on the sentence that introduces it.
		if b.item && !b.fenced {
			parts = append(parts, ", ", oneLine(b.text))
		} else if !b.fenced {
			parts = append(parts, ". ", oneLine(b.text))
		}
	}
	text := strings.Join(parts, "")
	if !strings.Contains(strings.ToLower(text), "material") {
		return nil, nil
	}
	text = orderingAside().ReplaceAllString(strings.ReplaceAll(text, "*", ""), "")
	for _, clause := range clauseEnd().Split(lowerOutsideCode(text), -1) {
		for _, part := range immaterial().Split(clause, -1) {
			var listed string
			if match := materialLabel().FindStringSubmatch(part); match != nil {
				listed = match[1]
			} else if match := materialSaid().FindStringSubmatch(part); match != nil {
				listed = match[1][strings.LastIndex(match[1], ":")+1:]
			}
			found, left := fieldsIn(listed)
			fields, unread = append(fields, found...), append(unread, left...)
		}
	}
	return validate.Set(fields), unread
}

func fieldsIn(text string) (fields, unread []string) {
	for _, match := range quotedField().FindAllStringSubmatch(text, -1) {
		fields = append(fields, match[1])
	}
	quoted := len(fields) > 0
	for part := range strings.SplitSeq(aside().ReplaceAllString(text, ""), ",") {
		for _, phrase := range fieldSeparator().Split(part, -1) {
			phrase = strings.TrimSpace(phrase)
			if phrase == "" || quotedField().MatchString(phrase) {
				continue
			}
			match := fieldPhrase().FindStringSubmatch(phrase)
			if match != nil && match[1] != "which" && !quoted {
				fields = append(fields, strings.ReplaceAll(match[1], " ", "_"))
				continue
			}
			if !remarkOpens().MatchString(phrase) {
				unread = append(unread, strings.TrimSpace(part))
			}
			break // the rest may be a remark, with an "and" of its own
		}
	}
	return fields, unread
}

// lowerOutsideCode keeps the letter case of a field's name, which an observation must match.
func lowerOutsideCode(text string) string {
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = strings.ToLower(parts[i])
	}
	return strings.Join(parts, "`")
}
