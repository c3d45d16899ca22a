package importexport

import (
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"terse/app/links"
)

func (r *reading) title() string {
	return r.cut("title", oneLine(r.cell(Title)), links.MaxTitle)
}

func (r *reading) notes() string {
	return r.cut("notes", strings.Map(func(c rune) rune {
		if unicode.IsControl(c) && c != '\n' && c != '\t' {
			return -1
		}
		return c
	}, r.cell(Notes)), links.MaxNotes)
}

// oneLine turns each run of line breaks and other control characters into a space.
func oneLine(text string) string {
	return strings.TrimSpace(strings.Join(strings.FieldsFunc(text, unicode.IsControl), " "))
}

func (r *reading) cut(what, text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	r.mend("Only the first %d characters of its %s were kept.", most, what)
	return string([]rune(text)[:most])
}

func (r *reading) tags() (tags []string) {
	for tag := range strings.SplitSeq(r.tagNames(Tags)+","+strings.ReplaceAll(r.tagNames(BarTags), "|", ","), ",") {
		if tag = oneLine(tag); tag == "" {
			continue
		}
		if len(tags) == links.MaxTags {
			r.mend("Only its first %d tags were kept.", links.MaxTags)
			break
		}
		tags = append(tags, r.cut("tag", tag, links.MaxTag))
	}
	return tags
}

// tagNames joins the names in a cell that holds JSON: a list of texts, or of objects that each have a name.
func (r *reading) tagNames(field Field) string {
	cell := r.cell(field)
	list := cell
	if strings.HasPrefix(cell, "{") {
		list = "[" + cell + "]"
	}
	var items []json.RawMessage
	if r.own || !strings.HasPrefix(list, "[") || json.Unmarshal([]byte(list), &items) != nil {
		return cell
	}
	var names []string
	for _, item := range items {
		var tag struct{ Name string }
		if item[0] != '{' {
			names = append(names, cellOf(item))
		} else if json.Unmarshal(item, &tag) == nil && tag.Name != "" {
			names = append(names, tag.Name)
		}
	}
	if len(names) < len(items) {
		r.mend("Its tags that have no name were left out.")
	}
	return strings.Join(names, ",")
}
