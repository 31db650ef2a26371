package cli_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "assent/e2e/harness"
	"assent/internal/cli/usage"
)

var (
	commandWord = regexp.MustCompile(`^[a-z]+$`)
	flagWord    = regexp.MustCompile(`--[a-z][a-z-]*`)
	// A mention runs from a program's name to the end of its command.
	mention = regexp.MustCompile(`(?m)(?:^|[ (])(assent|make) ([^|&;)#\n]*)`)
)

// misnamed returns the first of the words after `assent` that the program lacks. Unlike a call, a
// mention in a sentence may leave out arguments and values.
func misnamed(command usage.Command, words []string) string {
	flags := command.Flags
	for ; len(words) > 0 && len(command.Commands) > 0 && commandWord.MatchString(words[0]); words = words[1:] {
		child, found := command.Child(words[0])
		if !found {
			return words[0]
		}
		command, flags = child, slices.Concat(flags, child.Flags)
	}
	own, _, _ := strings.Cut(strings.Join(words, " "), " -- ")
	for _, name := range flagWord.FindAllString(own, -1) {
		if _, found := usage.Find(flags, name); !found && (command.Name != "assent" || name != "--version") {
			return name
		}
	}
	return ""
}

func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	t.Parallel()
	program, makefile := DescribedCommands(t), string(ContentOf(t, "../../Makefile"))
	WantEqual(t, "a wrong command", misnamed(program, []string{"evidence", "post", "FILE"}), "post")
	WantEqual(t, "another command's flag", misnamed(program, []string{"gate", "--dry-run", "[--files]"}), "--files")
	var wrong []string
	for _, page := range theManual(t) {
		mentions := Pluck(page.spans, func(span string) string { return strings.ReplaceAll(span, "\n", " ") })
		mentions = append(mentions, Pluck(page.blocks, func(block string) string { return strings.ReplaceAll(block, "\\\n", "") })...)
		for _, found := range mention.FindAllStringSubmatch(strings.Join(mentions, "\n"), -1) {
			words := strings.Fields(found[2])
			switch {
			case len(words) == 0 || found[0] == "assent bundle": // the first line of a seal
			case found[1] == "make" && !strings.Contains(makefile, "\n"+words[0]+":"), found[1] == "assent" && misnamed(program, words) != "":
				wrong = append(wrong, page.path+": "+found[0])
			}
		}
	}
	WantItems(t, "the commands, flags and targets that do not exist", wrong)
}

func TestTheManualsIndexIsWhole(t *testing.T) {
	t.Parallel()
	index := readManualPage(t, "docs/README.md")
	listed := Pluck(index.links, func(link string) string { return filepath.Join("docs", link) })
	for _, page := range theManual(t)[1:] {
		WantTrue(t, "the index leads to "+page.path, page.path == index.path || slices.Contains(listed, page.path))
	}
}

// anchors returns the names that GitHub gives a page's headings.
func (page *manualPage) anchors() []string {
	dropped, seen := regexp.MustCompile(`[^\pL\pN _-]`), map[string]int{}
	return Pluck(page.headings, func(heading string) string {
		name := strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(heading), ""), " ", "-")
		if seen[name]++; seen[name] > 1 {
			return fmt.Sprint(name, "-", seen[name]-1)
		}
		return name
	})
}

func TestTheManualsLinksResolve(t *testing.T) {
	t.Parallel()
	var broken []string
	for _, page := range theManual(t) {
		for _, link := range page.links {
			if strings.Contains(link, "://") {
				continue
			}
			path, anchor, _ := strings.Cut(link, "#")
			if path = filepath.Join(filepath.Dir(page.path), path); strings.HasPrefix(link, "#") {
				path = page.path
			}
			if _, err := os.Stat(filepath.Join("../..", path)); err != nil {
				broken = append(broken, page.path+": "+link)
			} else if anchor != "" && !slices.Contains(new(readManualPage(t, path)).anchors(), anchor) {
				broken = append(broken, page.path+": "+link)
			}
		}
	}
	WantItems(t, "the broken links", broken)
}
