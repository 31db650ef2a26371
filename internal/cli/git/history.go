package git

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"assent/internal/base/text"
	"assent/internal/base/validate"
	"assent/internal/model/record"
)

var (
	// A squashed commit keeps its parts' trailers in mid-message, where git does not look for them.
	coAuthor  = regexp.MustCompile(`(?im)^[ \t*>-]*co-authored-by[ \t]*:(.*)$`)
	bracketed = regexp.MustCompile(`<([^<>]*)>`)
	bare      = regexp.MustCompile(`([^\s<>(),;]+@[^\s<>(),;]+)`)
)

// History is what some commits say of themselves.
type History struct {
	// Subject is that of the newest commit, as one short line.
	Subject string
	// Authors holds the emails of authors and co-authors: sorted, distinct and in lower case.
	// To make a clean merge is not to be an author.
	Authors []string
	// Contracts holds the keys on their Assent-Contract lines: sorted and distinct.
	Contracts []string
	// Commits holds those that lead up to the newest, newest first.
	Commits []record.Commit
	// Unusable holds the authors' addresses that are not valid emails.
	Unusable []string
	// Cut is set if some of the commits asked for are missing, as in a shallow clone.
	Cut bool
}

// Only reads one commit, with all that it brings if it is a merge.
func (c *Checkout) Only(ctx context.Context, commit Commit) (History, error) {
	own, err := c.log(ctx, "--max-count=1", string(commit))
	if err != nil || len(own) == 0 || !strings.Contains(own[0].parents, " ") {
		return summarize(own), err
	}
	parent, _, _ := strings.Cut(own[0].parents, " ")
	history, err := c.Since(ctx, Commit(parent), commit)
	if history.Cut { // what it brings cannot be told from what was there
		return summarize(own), err
	}
	return history, err
}

// Since reads a commit and its ancestors, but for those of base. With no base it reads them all.
func (c *Checkout) Since(ctx context.Context, base, commit Commit) (History, error) {
	span := []string{string(commit)}
	if base != "" {
		span = append(span, "^"+string(base))
	}
	entries, err := c.log(ctx, span...)
	if err != nil {
		return History{}, err
	}
	shown := entries
	if len(entries) == 0 { // the base contains the commit
		shown, err = c.log(ctx, "--max-count=1", string(commit))
		if err != nil {
			return History{}, err
		}
	}
	c.markCleanMerges(ctx, shown)
	history := summarize(shown)
	history.Cut, err = c.cut(ctx, entries)
	return history, err
}

// cut reports whether some commits reach the edge of a shallow clone. Git log shows the oldest commit
// there with no parents, but the commit object still lists them.
func (c *Checkout) cut(ctx context.Context, entries []logEntry) (bool, error) {
	for _, entry := range entries {
		if entry.parents != "" {
			continue
		}
		if parent, err := c.Parent(ctx, Commit(entry.hash)); err != nil || parent != "" {
			return true, err
		}
	}
	return false, nil
}

type logEntry struct {
	hash, parents, email, subject, message string
	cleanMerge                             bool
}

func (c *Checkout) log(ctx context.Context, span ...string) ([]logEntry, error) {
	options := []string{"log", "-z", "--no-show-signature", "--encoding=UTF-8", "--format=%H%x00%P%x00%ae%x00%s%x00%B"}
	out, err := c.once(ctx, "", slices.Concat(options, span, []string{"--"})...)
	var entries []logEntry
	for f := strings.Split(strings.ToValidUTF8(string(out), "\uFFFD"), "\x00"); len(f) >= 5; f = f[5:] {
		entries = append(entries, logEntry{hash: f[0], parents: f[1], email: f[2], subject: f[3], message: f[4]})
	}
	return entries, err
}

func summarize(entries []logEntry) History {
	var history History
	if len(entries) > 0 {
		history.Subject = entries[0].title()
	}
	for _, entry := range entries {
		if entry.hash != entries[0].hash {
			history.Commits = append(history.Commits, record.Commit{ID: entry.hash, Subject: entry.title()})
		}
		for _, name := range namesOn(claimLine, entry.message) {
			key, _, _ := strings.Cut(name, "@")
			history.Contracts = append(history.Contracts, key)
		}
		emails := coAuthors(entry.message)
		if !entry.cleanMerge {
			emails = append(emails, entry.email)
		}
		for _, email := range emails {
			email = strings.TrimSpace(email)
			if validate.Email("author", email) == nil {
				history.Authors = append(history.Authors, strings.ToLower(email))
			} else {
				history.Unusable = append(history.Unusable, email)
			}
		}
	}
	history.Authors, history.Unusable = validate.Set(history.Authors), validate.Set(history.Unusable)
	history.Contracts = validate.Set(history.Contracts)
	return history
}

// coAuthors returns the emails of a message's trailers, or a trailer's whole value if it shows none.
func coAuthors(message string) []string {
	var emails []string
	for _, trailer := range coAuthor.FindAllStringSubmatch(message, -1) {
		found := bracketed.FindAllStringSubmatch(trailer[1], -1)
		if found == nil {
			found = bare.FindAllStringSubmatch(trailer[1], -1)
		}
		if found == nil {
			found = [][]string{trailer}
		}
		for _, match := range found {
			emails = append(emails, match[1])
		}
	}
	return emails
}

func shortLine(words string) string { return text.Short(words, validate.MaxLine) }
