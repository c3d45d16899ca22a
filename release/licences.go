package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(.*[-._])?(licen[cs]e|copying|notice|patents)([-_.].*)?$`)

// embedded lists the folders that credit what the binary holds and no module's own licence covers. Each has a README.md.
var embedded = []string{"app/visitor/data", "views/ui/worldmap/data", "release/notices"}

// module is a body of someone else's work.
type module struct {
	name, dir string
	// packages are the folders beneath dir that are linked. One that was copied from elsewhere has a licence of its own.
	packages []string
}

// addLicences writes Terse's licence, and the notices of everything that is linked into the target's binary.
func (t target) addLicences(folder string) error {
	modules, err := t.modules()
	if err != nil {
		return err
	}
	var text []byte
	for _, linked := range modules {
		files, err := linked.licences()
		if err != nil {
			return fmt.Errorf("%s: %w", linked.name, err)
		}
		if slices.Contains(embedded, linked.dir) {
			files = slices.Insert(files, 0, "README.md")
		}
		for _, file := range files {
			content, err := os.ReadFile(filepath.Join(linked.dir, file))
			if err != nil {
				return err
			}
			text = fmt.Appendf(text, "======== %s: %s\n\n%s\n", linked.name, filepath.ToSlash(file), content)
		}
	}
	return errors.Join(copyInto(folder, "LICENSE"), os.WriteFile(filepath.Join(folder, "THIRD_PARTY_LICENSES.txt"), text, 0o644))
}

func (t target) modules() ([]module, error) {
	listed, err := t.goTool("list", "-deps", "-f",
		"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}", ".")
	if err != nil {
		return nil, err
	}
	byName := map[string]module{}
	for line := range strings.Lines(listed) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		within, err := filepath.Rel(fields[1], fields[2])
		if err != nil {
			return nil, err
		}
		byName[fields[0]] = module{name: fields[0], dir: fields[1], packages: append(byName[fields[0]].packages, within)}
	}
	toolchain, err := t.goTool("env", "GOROOT")
	modules := slices.SortedFunc(maps.Values(byName), func(a, b module) int { return cmp.Compare(a.name, b.name) })
	modules = slices.Insert(modules, 0, module{name: "The Go standard library", dir: toolchain})
	for _, dir := range embedded {
		modules = append(modules, module{name: "Embedded works", dir: dir})
	}
	return modules, err
}

// licences lists the notices in the module's top folder and on the way down to each linked package. It fails if there are none.
func (m module) licences() (files []string, err error) {
	folders := map[string]bool{".": true}
	for _, folder := range m.packages {
		for ; !folders[folder]; folder = filepath.Dir(folder) {
			folders[folder] = true
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		entries, err := os.ReadDir(filepath.Join(m.dir, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if !entry.IsDir() && licenceName.MatchString(entry.Name()) && filepath.Ext(entry.Name()) != ".go" {
				files = append(files, filepath.Join(folder, entry.Name()))
			}
		}
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no licence in %s", m.dir)
	}
	return files, nil
}
