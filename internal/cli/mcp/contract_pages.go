package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"assent/internal/base/problem"
	"assent/internal/cli/work"
)

// contractCursor holds a version's number and a count of its parts, so that a new version cannot mix into the pages.
const contractCursor = "%d.%d"

type contractPage struct {
	inContract
	paging
}

func (s *server) readContract(ctx context.Context, in contractPage) (none version, _ error) {
	skip := 0
	if in.Cursor != "" {
		_, err := fmt.Sscanf(in.Cursor, contractCursor, &in.Version, &skip)
		if err != nil || in.Version < 1 || skip < 0 {
			return none, problem.Field("cursor", "this must be the next of an earlier reply")
		}
	}
	whole, err := s.wholeContract(ctx, in.inContract)
	if err != nil {
		return none, err
	}
	whole.YAML = s.Secrets.Text(whole.YAML) // part of a secret would not be recognised
	return whole.page(skip)
}

// parts returns what adds each part of a version to a page: its lines, its clauses, the request's own words and its questions.
func (v version) parts() (parts []func(*version)) {
	for line := range strings.Lines(v.YAML) {
		parts = append(parts, func(page *version) { page.YAML += line })
	}
	for _, c := range v.Clauses {
		parts = append(parts, func(page *version) { page.Clauses = append(page.Clauses, c) })
	}
	if v.Original != nil {
		parts = append(parts, func(page *version) { page.Original = v.Original })
	}
	if v.LeftOut != nil {
		parts = append(parts, func(page *version) { page.LeftOut = v.LeftOut })
	}
	for _, q := range v.Questions {
		parts = append(parts, func(page *version) { page.Questions = append(page.Questions, q) })
	}
	return parts
}

// page returns as many parts as fit, and at least one, after skipping some.
func (v version) page(skip int) (version, error) {
	page := version{NextStep: v.NextStep, listed: v.listed, Clauses: []clause{}, Questions: []question{}}
	parts := v.parts()
	for n := skip; n < len(parts); n++ {
		fuller := page
		parts[n](&fuller)
		text, err := json.Marshal(fuller)
		if err != nil {
			return page, err
		}
		if len(text) > work.ReplyBytes && n > skip {
			page.Next = fmt.Sprintf(contractCursor, v.Version, n)
			page.NextStep = "This is only a part of the contract. Call read_contract with next as cursor, and join the yaml of all pages before you build or propose."
			break
		}
		page = fuller
	}
	return page, nil
}
