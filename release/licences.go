package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(.*[-._])?(licen[cs]e|copying|notice|patents)([-_.].*)?$`)

// embedded lists what the binary holds that no module's own licence covers.
var embedded = []string{"app/audience/data/README.md", "app/audience/data/crawlers.LICENSE"}

// addLicences gathers the notices of everything that is linked into the target's binary, and fails if a module has none.
func (t target) addLicences(folder string) error {
	listed, err := t.goTool("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", ".")
	if err != nil {
		return err
	}
	toolchain, err := t.goTool("env", "GOROOT")
	if err != nil {
		return err
	}
	modules := slices.Compact(slices.Sorted(strings.FieldsFuncSeq(listed, func(r rune) bool { return r == '\n' })))
	var text []byte
	for _, module := range append([]string{"The Go standard library\t" + toolchain}, modules...) {
		name, dir, _ := strings.Cut(module, "\t")
		files, err := licencesIn(dir)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if text, err = appendNotices(text, name, files); err != nil {
			return err
		}
	}
	if text, err = appendNotices(text, "Embedded data", embedded); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "THIRD_PARTY_LICENSES.txt"), text, 0o644)
}

func licencesIn(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if !entry.IsDir() && licenceName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
			files = append(files, filepath.Join(dir, entry.Name()))
		}
	}
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("there is no licence in %s", dir)
	}
	return files, err
}

func appendNotices(text []byte, owner string, files []string) ([]byte, error) {
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "======== %s: %s\n\n%s\n", owner, filepath.Base(file), content)
	}
	return text, nil
}
