package links

import (
	"context"
	"math"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/idna"
	"golang.org/x/text/unicode/norm"
	"gorm.io/gorm/clause"

	"terse/app/destination"
	"terse/app/links/linkquery"
	"terse/app/slugs"
	"terse/internal/text"
	"terse/models"
)

// plainLetters has those whose accent Unicode does not take apart.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ı", "i", "æ", "ae", "œ", "oe", "’", "'")

// Searchable removes from a text the differences that a search ignores: case, accents and width.
func Searchable(typed string) string {
	if !strings.ContainsFunc(typed, beyondASCII) {
		return strings.ToLower(typed)
	}
	bare := strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' { // Other marks, such as the vowels of Indic scripts, make other words.
			return -1
		}
		return r
	}, norm.NFKD.String(typed))
	return plainLetters.Replace(slugs.Fold(bare))
}

func beyondASCII(r rune) bool { return r > unicode.MaxASCII }

// labels is what a search finds a link by, beside its destination as it was typed.
func labels(link *models.Link, tags, names []string) string {
	parts := slices.Concat([]string{link.Code, link.Title}, tags, without(slices.Clone(names), []string{link.Code}))
	for _, more := range []string{link.Notes, readable(link.Destination)} {
		if more != "" {
			parts = append(parts, more)
		}
	}
	return Searchable(strings.Join(parts, "\n"))
}

// readable is an address as people read it, or empty if the database can match it as it is.
func readable(address string) string {
	plain, err := url.PathUnescape(address)
	if err != nil || !text.IsLine(plain) {
		plain = address
	}
	if strings.Contains(address, "xn--") {
		parsed, _ := destination.ParseStored(address)
		host, _ := idna.ToUnicode(parsed.Host)
		plain += "\n" + host
	}
	if !strings.ContainsFunc(plain, beyondASCII) {
		return ""
	}
	return plain
}

// relabel brings the labels of stored links up to date.
func relabel(tx *models.Tx, ids ...int64) error {
	if len(ids) == 0 {
		return nil
	}
	var found []models.Link
	if err := linkquery.ByIDs(tx.Locking(), ids).Select("id, code, title, notes, destination, labels").Find(&found).Error; err != nil {
		return err
	}
	var tags, names []struct {
		LinkID int64
		Name   string
	}
	if err := tx.Model(&models.LinkTag{}).Where("link_id IN ?", ids).Order("position").Find(&tags).Error; err != nil {
		return err
	}
	if err := tx.Model(&models.Slug{}).Where("link_id IN ?", ids).Order("position").Find(&names).Error; err != nil {
		return err
	}
	tagsOf, namesOf := map[int64][]string{}, map[int64][]string{}
	for _, tag := range tags {
		tagsOf[tag.LinkID] = append(tagsOf[tag.LinkID], tag.Name)
	}
	for _, name := range names {
		namesOf[name.LinkID] = append(namesOf[name.LinkID], name.Name)
	}
	for _, link := range found {
		if fresh := labels(&link, tagsOf[link.ID], namesOf[link.ID]); fresh != link.Labels {
			if err := tx.Exec("UPDATE links SET labels = ? WHERE id = ?", fresh, link.ID).Error; err != nil {
				return err
			}
		}
	}
	return nil
}

// relabelCounter holds the highest id among the links that still have the labels of 1.0.0. It goes with the last of them.
const relabelCounter = "relabel"

// Relabel gives the links of 1.0.0 today's labels. It goes on where it was stopped, and several nodes may run it at once.
func (s *Service) Relabel(ctx context.Context) error {
	for {
		var left models.Counter
		if found := s.db.Read(ctx).Where("name = ?", relabelCounter).Find(&left); found.RowsAffected == 0 {
			return found.Error
		}
		if err := s.db.Write(ctx, func(tx *models.Tx) error { return relabelFrom(tx, left.Value) }); err != nil {
			return err
		}
	}
}

// RelabelAll also mends the links that a node of 1.0.0 wrote after the migration, which nothing marks.
func (s *Service) RelabelAll(ctx context.Context) error {
	err := s.db.Write(ctx, func(tx *models.Tx) error {
		all := models.Counter{Name: relabelCounter, Value: math.MaxInt64}
		return tx.Clauses(clause.OnConflict{UpdateAll: true}).Create(&all).Error
	})
	if err != nil {
		return err
	}
	return s.Relabel(ctx)
}

func relabelFrom(tx *models.Tx, highest int64) error {
	const linksAtOnce = 2000
	var ids []int64
	if err := linkquery.All(tx.DB).Where("id <= ?", highest).Order("id DESC").Limit(linksAtOnce).Pluck("id", &ids).Error; err != nil {
		return err
	}
	counter := tx.Model(&models.Counter{}).Where("name = ? AND value = ?", relabelCounter, highest)
	if len(ids) == 0 {
		return counter.Delete(&models.Counter{}).Error
	}
	if moved := counter.Update("value", ids[len(ids)-1]-1); moved.RowsAffected == 0 {
		return moved.Error
	}
	for some := range slices.Chunk(ids, MaxBatch) {
		if err := relabel(tx, some...); err != nil {
			return err
		}
	}
	return nil
}
