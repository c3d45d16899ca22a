// Command refresh draws static/assets/world.svg from npm's world-atlas. The README.md above this folder says how to run it.
package main

import (
	"errors"
	"log"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("give the folder of npm's world-atlas")
	}
	if err := refresh(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func refresh(atlas string) error {
	coarse, coarseErr := readCountries(filepath.Join(atlas, "countries-110m.json"))
	fine, fineErr := readCountries(filepath.Join(atlas, "countries-50m.json"))
	licence, err := os.ReadFile(filepath.Join(atlas, "LICENSE"))
	if err := errors.Join(coarseErr, fineErr, err); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile("static/assets/world.svg", draw(coarse, fine), 0o644),
		os.WriteFile("views/ui/worldmap/data/world-atlas.LICENSE", licence, 0o644))
}
