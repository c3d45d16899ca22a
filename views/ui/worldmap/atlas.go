package worldmap

import (
	"encoding/xml"
	"sync"

	"terse/static"
)

// atlasFile holds the shapes. A page only refers to them, since a live one is fetched every second.
const atlasFile = "world.svg"

type shape struct {
	Code string `xml:"id,attr"`
}

// atlas is the index of atlasFile. Dots are the countries that are too small for an outline.
type atlas struct {
	ViewBox  string  `xml:"viewBox,attr"`
	Outlines []shape `xml:"g>path"`
	Dots     []shape `xml:"defs>circle"`
}

var world = sync.OnceValue(func() (index atlas) {
	if err := xml.Unmarshal(static.Read(atlasFile), &index); err != nil {
		panic(err)
	}
	return index
})

func shapeHref(id string) string { return static.Path(atlasFile) + "#" + id }
