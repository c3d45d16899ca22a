package notices

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"gorm.io/gorm"

	"terse/models"
	"terse/paths"
)

const (
	// PostEvery is how often notices are mailed. A round starts no message after half of it, so two nodes' rounds do not overlap.
	PostEvery = time.Minute
	// freshFor ends the retries, and keeps old notices from going out when SMTP is first turned on.
	freshFor         = day
	noticesPerLetter = 20
)

// Post mails notices.
type Post struct {
	db      *models.DB
	outbox  *Outbox
	baseURL string
}

// NewPost returns the post.
func NewPost(db *models.DB, outbox *Outbox, baseURL string) *Post {
	return &Post{db: db, outbox: outbox, baseURL: baseURL}
}

func waiting(db *gorm.DB, now time.Time) *gorm.DB {
	return db.Model(&models.Notice{}).
		Where("mailed_at IS NULL AND read_at IS NULL AND created_at > ? AND (mail_after IS NULL OR mail_after <= ?)", now.Add(-freshFor), now)
}

// Deliver sends each user one message with their new notices, if an address identifies their account.
// Any other address is only text that someone typed, and may be a stranger's.
func (p *Post) Deliver(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, PostEvery/2)
	defer cancel()
	now := p.db.Now()
	var readers []models.User
	err := p.db.Read(ctx).Where("email_key IS NOT NULL AND id IN (?)", waiting(p.db.Read(ctx), now).Select("user_id")).
		Order("id").Find(&readers).Error
	if err != nil {
		return err
	}
	var failures error
	for _, reader := range readers {
		err := p.deliverTo(ctx, reader, now)
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("mailing user %d: %w", reader.ID, err))
		}
		if errors.Is(err, ErrMailUnreachable) || ctx.Err() != nil {
			break
		}
	}
	return failures
}

func (p *Post) deliverTo(ctx context.Context, reader models.User, now time.Time) error {
	var news []models.Notice
	if err := waiting(p.db.Read(ctx), now).Where("user_id = ?", reader.ID).Order("id").Find(&news).Error; err != nil || len(news) == 0 {
		return err
	}
	err := p.outbox.Send(ctx, NoticesMail, p.letter(reader, news))
	column, value := "mailed_at", now
	switch {
	case errors.Is(err, ErrMailUnreachable):
		return err
	case errors.Is(err, ErrRejected):
		column, value = "mail_after", now.Add(freshFor)
	case err != nil: // Waiting as long again as the notice is old doubles the pause each time.
		column, value = "mail_after", now.Add(now.Sub(news[0].CreatedAt))
	}
	return errors.Join(err, p.db.Write(context.WithoutCancel(ctx), func(tx *models.Tx) error {
		return waiting(tx.DB, now).Where("user_id = ? AND id <= ?", reader.ID, news[len(news)-1].ID).Update(column, value).Error
	}))
}

func (p *Post) letter(reader models.User, news []models.Notice) Email {
	subject := news[0].Title
	if len(news) > 1 {
		subject = fmt.Sprintf("%d notices about your links", len(news))
	}
	var body strings.Builder
	for _, notice := range news[:min(len(news), noticesPerLetter)] {
		fmt.Fprintf(&body, "%s\n%s\n%s\n\n", notice.Title, notice.Body, p.baseURL+notice.Path)
	}
	fmt.Fprintf(&body, "All of your notices are at %s\n", p.baseURL+paths.Notices)
	return Email{To: reader.Email, Subject: subject, Body: body.String()}
}
