package coverage

import (
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
)

// Span is one line, or a block of statements. A line has only Line, and a Weight of 1.
type Span struct {
	Line, Column, EndLine, EndColumn uint32
	Weight                           uint32
	Covered                          bool
}

// compare orders spans by all but whether they were covered.
func (s Span) compare(other Span) int {
	if s.Line != other.Line {
		return cmp.Compare(s.Line, other.Line)
	}
	return cmp.Or(cmp.Compare(s.Column, other.Column), cmp.Compare(s.EndLine, other.EndLine),
		cmp.Compare(s.EndColumn, other.EndColumn), cmp.Compare(s.Weight, other.Weight))
}

// File is what one report says of one source file.
type File struct {
	Name string `json:"name"`
	// Rooted is set if the name is known to start at the top of the repository.
	Rooted bool `json:"rooted,omitempty"`
	// ByPackage is set if the report names the file by its package. Unless it is rooted, its source folder is not known.
	ByPackage bool `json:"by_package,omitempty"`
	Unit      Unit `json:"unit"`
	// Packed holds the spans, sorted and distinct, as unsigned varints. The first is the distance from
	// the span before in lines, doubled, plus 1 if covered. For statements there follow the column, the
	// distance to the end line, the end column and the weight. Distances wrap around at 32 bits.
	Packed []byte `json:"packed"`
}

// Spans yields the file's lines or blocks, in order.
func (f File) Spans() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		rest := f.Packed
		next := func() uint64 {
			value, size := binary.Uvarint(rest)
			rest = rest[max(size, min(len(rest), 1)):]
			return value
		}
		for s := (Span{Weight: 1}); len(rest) > 0; {
			first := next()
			s.Line, s.Covered = s.Line+uint32(first>>1), first&1 == 1
			if f.Unit == Statements {
				s.Column, s.EndLine, s.EndColumn, s.Weight = uint32(next()), s.Line+uint32(next()), uint32(next()), uint32(next())
			}
			if !yield(s) {
				return
			}
		}
	}
}

// Figure counts the file's lines or statements.
func (f File) Figure() Figure {
	figure := Figure{Unit: f.Unit}
	for s := range f.Spans() {
		if s.Covered {
			figure.Reached += int(s.Weight)
		} else {
			figure.Missed += int(s.Weight)
		}
	}
	return figure
}

// Sum counts files that are all different ones.
func Sum(files []File) (sum Figure) {
	for _, file := range files {
		sum = sum.Plus(file.Figure())
	}
	sum.Unit = cmp.Or(sum.Unit, Lines)
	return sum
}

// Builder gathers a file's spans in any order. A span that is repeated is covered if any of its repeats is.
// It packs them as they come, so its memory follows the number of distinct spans.
type Builder struct {
	file File
	last Span
	// Of the count spans, the first sorted are in order and distinct.
	count, sorted int
}

// NewBuilder starts a file.
func NewBuilder(name string, unit Unit) *Builder { return &Builder{file: File{Name: name, Unit: unit}} }

// Add takes in one span.
func (b *Builder) Add(s Span) {
	const slack = 4096 // unsorted spans allowed before compacting
	if b.sorted == b.count && (b.count == 0 || b.last.compare(s) < 0) {
		b.sorted++
	}
	first := uint64(s.Line-b.last.Line) << 1
	if s.Covered {
		first++
	}
	b.file.Packed = binary.AppendUvarint(b.file.Packed, first)
	if b.file.Unit == Statements {
		for _, value := range [...]uint32{s.Column, s.EndLine - s.Line, s.EndColumn, s.Weight} {
			b.file.Packed = binary.AppendUvarint(b.file.Packed, uint64(value))
		}
	}
	b.last = s
	b.count++
	if b.count > 2*b.sorted+slack {
		b.sort()
	}
}

// File returns the file as it is so far.
func (b *Builder) File() File {
	if b.sorted < b.count {
		b.sort()
	}
	return b.file
}

func (b *Builder) sort() {
	spans := slices.AppendSeq(make([]Span, 0, b.count), b.file.Spans())
	slices.SortFunc(spans, Span.compare)
	*b = Builder{file: File{Name: b.file.Name, Unit: b.file.Unit, Packed: b.file.Packed[:0]}}
	for i, s := range spans {
		if i+1 < len(spans) && s.compare(spans[i+1]) == 0 {
			spans[i+1].Covered = spans[i+1].Covered || s.Covered
		} else {
			b.Add(s)
		}
	}
}

// Union merges several reports' coverage of one file, all in the same unit.
func Union(files []File) File {
	if len(files) == 1 {
		return files[0]
	}
	b := NewBuilder(files[0].Name, files[0].Unit)
	for _, file := range files {
		for s := range file.Spans() {
			b.Add(s)
		}
	}
	union := b.File()
	union.Rooted = files[0].Rooted
	return union
}
