// Release builds Terse's archives, with their checksums and third-party licences.
//
//	go run ./release 1.1.0
//	go run ./release --licences-into FOLDER
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/alecthomas/kong"
)

type options struct {
	Version string   `arg:"" optional:"" help:"Such as 1.1.0."`
	Out     string   `default:"dist" help:"The folder for the archives."`
	Targets []string `default:"linux/amd64,linux/arm64,darwin/arm64,windows/amd64" help:"Systems and processors, as Go names them."`

	LicencesInto string `placeholder:"FOLDER" help:"Build nothing, and write only the licences of a binary for this system."`
}

var versionShape = regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.]+)?$`)

func main() {
	var o options
	command := kong.Parse(&o, kong.Name("release"), kong.Description("Build the archives of a release. Run it at the top of the repository."))
	command.FatalIfErrorf(o.run())
}

func (o options) run() error {
	if o.LicencesInto == "" {
		return o.release()
	}
	if err := os.MkdirAll(o.LicencesInto, 0o755); err != nil {
		return err
	}
	return target{runtime.GOOS, runtime.GOARCH}.addLicences(o.LicencesInto)
}

func (o options) release() error {
	if !versionShape.MatchString(o.Version) {
		return fmt.Errorf("the version must look like 1.1.0 or 1.1.0-rc.1, not %q", o.Version)
	}
	if err := os.MkdirAll(o.Out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, name := range o.Targets {
		system, processor, _ := strings.Cut(name, "/")
		archive, err := o.pack(target{system, processor})
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		content, err := os.ReadFile(archive)
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), filepath.Base(archive))
		fmt.Println(archive)
	}
	return os.WriteFile(filepath.Join(o.Out, "SHA256SUMS"), sums, 0o644)
}

func (o options) pack(t target) (archive string, err error) {
	stage, err := os.MkdirTemp("", "terse-release-")
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stage)) }()
	name := fmt.Sprintf("terse_%s_%s_%s", o.Version, t.system, t.processor)
	folder := filepath.Join(stage, name)
	if _, err := t.goTool("build", "-trimpath", "-ldflags=-s -w -X main.version="+o.Version,
		"-o", folder+string(filepath.Separator), "."); err != nil {
		return "", err
	}
	if err := errors.Join(addManual(folder), t.addLicences(folder)); err != nil {
		return "", err
	}
	if t.system == "windows" {
		archive = filepath.Join(o.Out, name+".zip")
		return archive, writeArchive(archive, stage, zipInto)
	}
	archive = filepath.Join(o.Out, name+".tar.gz")
	return archive, writeArchive(archive, stage, tarInto)
}

func addManual(folder string) (err error) {
	for _, name := range []string{"docs", "deploy"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(folder, name), os.DirFS(name)))
	}
	err = errors.Join(err, os.RemoveAll(filepath.Join(folder, "docs", "screenshots"))) // It is a program, and no page.
	return errors.Join(err, copyInto(folder, "README.md"), copyInto(folder, "SECURITY.md"))
}

func copyInto(folder, name string) error {
	content, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, name), content, 0o644)
}

type target struct{ system, processor string }

func (t target) goTool(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.processor)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}
