package ui

// Glyph is the outline of an icon, as an SVG path on a 16-unit grid.
type Glyph string

// The icons.
const (
	IconAlert   Glyph = "M8 2.2 14.3 13.3H1.7zM8 6.6v3M8 11.5v.01"
	IconArchive Glyph = "M2 3h12v3H2zM3 6v6a1.25 1.25 0 0 0 1.25 1.25h7.5A1.25 1.25 0 0 0 13 12V6M6.5 8.75h3"
	IconArrow   Glyph = "M3.5 3v4.5a2 2 0 0 0 2 2H13M10 6.5l3 3-3 3"
	IconBack    Glyph = "M9.75 3.75 5.5 8l4.25 4.25"
	IconBell    Glyph = "M2.75 11.5h10.5L12 9.25V6.5a4 4 0 0 0-8 0v2.75zM6.5 13.75h3"
	IconChart   Glyph = "M3 13.5v-4M8 13.5v-11M13 13.5v-7"
	IconCheck   Glyph = "m3 8.5 3.25 3.25L13 4.75"
	IconClock   Glyph = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 4.75V8l2.25 1.5"
	IconClose   Glyph = "m4 4 8 8M12 4l-8 8"
	IconCopy    Glyph = "M7.25 5.75h5a1.5 1.5 0 0 1 1.5 1.5v5a1.5 1.5 0 0 1-1.5 1.5h-5a1.5 1.5 0 0 1-1.5-1.5v-5" +
		"a1.5 1.5 0 0 1 1.5-1.5M10.25 3.5c0-.7-.55-1.25-1.25-1.25H3.75a1.5 1.5 0 0 0-1.5 1.5V9c0 .7.55 1.25 1.25 1.25"
	IconDown     Glyph = "m4.5 6.5 3.5 3.5 3.5-3.5"
	IconDownload Glyph = "M8 2.5v7.75M4.75 7.25 8 10.5l3.25-3.25M2.75 13.5h10.5"
	IconEdit     Glyph = "m2.5 13.5.7-3.2 7.6-7.6a1.4 1.4 0 0 1 2 0l.5.5a1.4 1.4 0 0 1 0 2l-7.6 7.6zM9.6 3.9l2.5 2.5"
	IconExternal Glyph = "M5 11l6.5-6.5M6 4.5h5.5V10"
	IconGlobe    Glyph = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M2 8h12M8 2c-3.2 3.2-3.2 8.8 0 12M8 2c3.2 3.2 3.2 8.8 0 12"
	IconImage    Glyph = "M2.25 3h11.5v10H2.25zM2.25 11l3.5-3.25 3 2.75 2-1.75 3 2.5M10.5 6v.01"
	IconInfo     Glyph = "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 7.5V11M8 5.2v.01"
	IconKey      Glyph = "M5.25 7.75a3 3 0 1 0 0 6 3 3 0 0 0 0-6M7.4 8.6l6.1-6.1M11.5 4.5l2 2M9.6 6.4 11 7.8"
	IconKeyboard Glyph = "M3 3.75h10a1.25 1.25 0 0 1 1.25 1.25v6A1.25 1.25 0 0 1 13 12.25H3A1.25 1.25 0 0 1 1.75 11V5" +
		"A1.25 1.25 0 0 1 3 3.75M5 6.6v.01M8 6.6v.01M11 6.6v.01M5.5 9.6h5"
	IconLink Glyph = "m6 10 4-4M7.2 4.3l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M8.8 11.7l-1 1a3.2 3.2 0 0 1-4.5-4.5l1-1"
	IconLock Glyph = "M4.25 7h7.5a1.25 1.25 0 0 1 1.25 1.25v4.25a1.25 1.25 0 0 1-1.25 1.25h-7.5A1.25 1.25 0 0 1 3 12.5V8.25" +
		"A1.25 1.25 0 0 1 4.25 7M5.25 7V5a2.75 2.75 0 0 1 5.5 0v2"
	IconMenu   Glyph = "M2.5 4h11M2.5 8h11M2.5 12h11"
	IconMore   Glyph = "M8 3a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1M8 7.5a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1M8 12a.5.5 0 1 0 0 1 .5.5 0 0 0 0-1"
	IconNext   Glyph = "M6.25 3.75 10.5 8l-4.25 4.25"
	IconPause  Glyph = "M5.75 3.75v8.5M10.25 3.75v8.5"
	IconPeople Glyph = "M6 2.75a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M1.75 13.25c.3-2.1 1.9-3.25 4.25-3.25s3.95 1.15 4.25 3.25" +
		"M10.75 3a2.5 2.5 0 0 1 0 4.5M12.25 10.4c1.1.5 1.8 1.45 2 2.85"
	IconPlay     Glyph = "M5 3.25v9.5L12.5 8z"
	IconPlus     Glyph = "M8 3v10M3 8h10"
	IconQR       Glyph = "M2.5 2.5h4v4h-4zM9.5 2.5h4v4h-4zM2.5 9.5h4v4h-4zM9.5 9.5v1.5H11M13.5 9.5v.01M9.5 13.5v.01M13.5 12v1.5H12"
	IconRenew    Glyph = "M13.5 8a5.5 5.5 0 1 1-1.8-4.07L13.25 5.4M13.25 2.25V5.4h-3.15"
	IconSearch   Glyph = "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.4 10.4l3.1 3.1"
	IconSend     Glyph = "M13.75 2.25 2.25 6.75 7 9l2.25 4.75zM13.75 2.25 7 9"
	IconSettings Glyph = "M2.25 4.75h5.5M11.25 4.75h2.5M9.5 3a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5M2.25 11.25h2.5" +
		"M8.25 11.25h5.5M6.5 9.5a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5"
	IconShare   Glyph = "M8 10V2.25M5.25 4.75 8 2l2.75 2.75M3 8.5V12a1.5 1.5 0 0 0 1.5 1.5h7A1.5 1.5 0 0 0 13 12V8.5"
	IconShield  Glyph = "M8 1.75 13.25 3.6v4.1c0 3-2.1 5.3-5.25 6.55C4.85 13 2.75 10.7 2.75 7.7V3.6zM8 5.2v3.1M8 10.5v.01"
	IconSignOut Glyph = "M6.5 2.5H4A1.5 1.5 0 0 0 2.5 4v8A1.5 1.5 0 0 0 4 13.5h2.5M6.5 8h7M10.75 5.25 13.5 8l-2.75 2.75"
	IconSplit   Glyph = "M8 14V8.5L3 3.25M8 8.5l5-5.25M2.75 6.25V3H6M10 3h3.25v3.25"
	IconTag     Glyph = "M2.25 2.25h5.4l6 6a1.2 1.2 0 0 1 0 1.7l-3.7 3.7a1.2 1.2 0 0 1-1.7 0l-6-6zM5.5 5.5v.01"
	IconTrash   Glyph = "M2.5 4.25h11M6 4.25V2.5h4v1.75M3.75 4.25l.6 8.1a1.25 1.25 0 0 0 1.25 1.15h4.8a1.25 1.25 0 0 0 1.25-1.15" +
		"l.6-8.1M6.6 7v3.75M9.4 7v3.75"
	IconUp     Glyph = "M8 13V3.25M4 7l4-4 4 4"
	IconUpload Glyph = "M8 10.5V2.75M4.75 5.75 8 2.5l3.25 3.25M2.75 13.5h10.5"
)
