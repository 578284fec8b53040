package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickproof/tickproof/internal/matchdir/matchfile"
	"github.com/tickproof/tickproof/prover"
	"github.com/tickproof/tickproof/terms"
)

const defaultJobs = 50

type jobsOptions struct {
	db, match    text
	states       []string
	after, limit number
}

func (a *app) jobsCommand() *cobra.Command {
	o := &jobsOptions{after: number{most: math.MaxInt64}, limit: number{value: defaultJobs, least: 1, most: prover.MaxJobs - 1}}
	lister := func(use, short string) *cobra.Command {
		cmd := &cobra.Command{
			Use: use, Short: short, Args: noArguments,
			Long: "A round has a job for each chunk to prove, and one to settle it. List them, oldest first, with the\n" +
				"cause of each that failed or is held up.",
			RunE: a.action(func(ctx context.Context, _ []string) (report, error) { return a.listJobs(ctx, *o) }),
		}
		cmd.Flags().StringSliceVar(&o.states, "state", nil, "only jobs in these `states`: "+jobStates()+", or all (default: all but watching and done)")
		cmd.Flags().Var(&o.match, "match", "only jobs of the match with this instance `id`, in full or as the list shows it")
		cmd.Flags().Var(&o.after, "after", "only jobs after this one")
		cmd.Flags().Var(&o.limit, "limit", "the most to list")
		return cmd
	}
	changer := func(name, short string, change func(*prover.Queue, context.Context, int64) (prover.Job, error)) *cobra.Command {
		return &cobra.Command{
			Use: name + " JOB", Short: short, Args: oneArgument("job's number"),
			RunE: a.action(func(ctx context.Context, args []string) (report, error) {
				return a.changeJob(ctx, o.db, args[0], change)
			}),
		}
	}
	cmd := lister("jobs", "List, retry and cancel the proving queue's jobs")
	cmd.AddCommand(lister("list", "List jobs, as jobs alone does"),
		changer("retry", "Give new attempts to a job, and to the rest of its round", (*prover.Queue).Retry),
		changer("cancel", "Stop a job, so that its round does not settle unless it is retried", (*prover.Queue).Cancel))
	addDatabaseFlag(cmd.PersistentFlags(), &o.db)
	return cmd
}

func jobStates() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(prover.JobStates()), "[]"), " ", ", ")
}

// jobsLine returns a command on the queue of a --db, with no URL in it.
func (a *app) jobsLine(db text, args ...string) string {
	if strings.Contains(string(db), "://") {
		db = "URL"
	}
	if db != "" {
		args = append(args, "--db", string(db))
	}
	return a.command(append([]string{"jobs"}, args...)...)
}

func (o jobsOptions) filter() (f prover.JobFilter, err error) {
	f = prover.JobFilter{After: int64(o.after.value), Limit: int(o.limit.value) + 1} // the last shows whether there are more
	if o.states == nil {
		f.States = []prover.JobState{prover.Waiting, prover.Running, prover.Failed, prover.Cancelled}
	}
	for _, name := range o.states {
		switch state := prover.JobState(strings.ToLower(name)); {
		case state == "all":
			f.States = append(f.States, prover.JobStates()...)
		case slices.Contains(prover.JobStates(), state):
			f.States = append(f.States, state)
		default:
			return f, misuse("--state: no job is %.40q; want %s, or all", name, jobStates())
		}
	}
	if o.match != "" {
		if f.Instance, err = terms.ParseFelt(string(o.match)); err != nil {
			return f, misuse("--match: %w", err)
		}
	}
	return f, nil
}

// existingQueue makes no file, so that a mistaken --db or --home does not pass for an empty queue.
func (a *app) existingQueue(ctx context.Context, db text) (*prover.Queue, database, error) {
	place, err := a.chosenQueue(db)
	if err != nil {
		return nil, place, err
	}
	if !place.postgres() && !exists(place.dsn) {
		return nil, place, fmt.Errorf("%s: there is no queue yet; give the --db or the --home of a host", place.shown)
	}
	queue, err := a.openQueue(ctx, place, nil)
	return queue, place, err
}

type jobsReport struct {
	Queue string       `json:"queue"`
	Stats prover.Stats `json:"stats"`
	Jobs  []prover.Job `json:"jobs"`
	After int64        `json:"after,omitempty"` // for the next page, if there is one
	Next  []step       `json:"next,omitempty"`
}

func (a *app) listJobs(ctx context.Context, o jobsOptions) (report, error) {
	filter, err := o.filter()
	if err != nil {
		return nil, err
	}
	queue, place, err := a.existingQueue(ctx, o.db)
	if err != nil {
		return nil, err
	}
	defer closeQueue(queue)
	if listed, err := listedInstance(ctx, queue, string(o.match)); err != nil {
		return nil, fmt.Errorf("%s: %w", place.shown, err)
	} else if !listed.IsZero() {
		filter.Instance = listed
	}
	r := jobsReport{Queue: place.shown}
	if r.Jobs, err = queue.Jobs(ctx, filter); err == nil {
		r.Stats, err = queue.Stats(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place.shown, err)
	}
	if len(r.Jobs) == filter.Limit {
		r.Jobs = r.Jobs[:len(r.Jobs)-1]
		r.After = r.Jobs[len(r.Jobs)-1].ID
	}
	if i := slices.IndexFunc(r.Jobs, func(j prover.Job) bool { return j.State == prover.Failed }); i >= 0 {
		r.Next = []step{{a.jobsLine(o.db, "retry", fmt.Sprint(r.Jobs[i].ID)), "once the cause is mended"}}
	}
	return r, nil
}

func (r jobsReport) writeText(w io.Writer) {
	s := r.Stats
	fmt.Fprintf(w, "%s: %s to prove and %s to settle", r.Queue, count(s.Chunks, "chunk"), count(s.Rounds, "round"))
	if s.Depth > 0 {
		fmt.Fprintf(w, ", the oldest for %v", time.Duration(s.OldestSeconds)*time.Second)
	}
	fmt.Fprintf(w, ".\n%.1f ticks were proved a second over the last minute.\n", s.TicksPerSecond)
	if len(r.Jobs) > 0 {
		fmt.Fprintln(w)
		writeJobs(w, r.Jobs...)
	}
	if r.After > 0 {
		fmt.Fprintf(w, "\nThere are more: give --after %d.\n", r.After)
	}
	writeSteps(w, r.Next)
}

func writeJobs(w io.Writer, jobs ...prover.Job) {
	rows := []string{"JOB\tSTATE\tTO DO\tGAME\tMATCH\tROUND\tAGE\tFAILURES"}
	for _, j := range jobs {
		task := "settle"
		if j.Chunk != nil {
			task = fmt.Sprint("prove chunk ", *j.Chunk)
		}
		rows = append(rows, fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%d\t%v\t%d", j.ID, j.State, task, j.Game,
			matchfile.FolderName(j.Round.Match), j.Round.Number, max(time.Since(j.Created), 0).Round(time.Second), j.Failures))
	}
	columns(w, rows...)
	gap := "\n"
	for _, j := range jobs {
		if j.Problem != "" {
			fmt.Fprintf(w, "%sJob %d: %q\n", gap, j.ID, j.Problem) // quoted, as any worker may have written it
			gap = ""
		}
	}
}

type jobReport struct{ prover.Job }

func (r jobReport) writeText(w io.Writer) { writeJobs(w, r.Job) }

func (a *app) changeJob(ctx context.Context, db text, number string, change func(*prover.Queue, context.Context, int64) (prover.Job, error)) (report, error) {
	id, err := strconv.ParseInt(number, 10, 64)
	if err != nil || id < 1 {
		return nil, misuse("%.40q is not a job's number; `%s` lists them", number, a.jobsLine(db))
	}
	queue, _, err := a.existingQueue(ctx, db)
	if err != nil {
		return nil, err
	}
	defer closeQueue(queue)
	job, err := change(queue, ctx, id)
	if errors.Is(err, prover.ErrNotFound) {
		return nil, fmt.Errorf("%w; `%s` lists those that are", err, a.jobsLine(db, "--state", "all"))
	} else if err != nil {
		return nil, err
	}
	return jobReport{job}, nil
}
