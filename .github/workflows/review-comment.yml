# Can write to pull requests, so it checks out nothing and treats the review as text.
name: review-comment

on:
  workflow_run:
    workflows: [review]
    types: [completed]

permissions:
  actions: read
  pull-requests: write

concurrency:
  group: review-comment-${{ github.event.workflow_run.head_sha }}

jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request' && github.event.workflow_run.conclusion != 'cancelled'
    runs-on: ubuntu-latest
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: review
          path: ${{ runner.temp }}/review
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: actions/github-script@v8
        with:
          script: |
            const fs = require('node:fs');
            const run = context.payload.workflow_run;
            const file = `${process.env.RUNNER_TEMP}/review/review.md`;
            const review = fs.existsSync(file) && fs.lstatSync(file).isFile() ? fs.readFileSync(file, 'utf8') : '';
            const marker = '<!-- openshift-cdktf review -->';
            const text = review.slice(0, 65000) || '**There is no review: the run failed.**';
            const body = `${marker}\nCommit ${run.head_sha}, [run](${run.html_url})\n\n${text}`;

            // The pull request is found by its commit, since the artifact could name any.
            const open = await github.paginate(github.rest.pulls.list, { ...context.repo, state: 'open' });
            const isReviewed = ({ head }) => head.sha === run.head_sha && head.repo?.id === run.head_repository.id;
            for (const { number } of open.filter(isReviewed)) {
              const issue = { ...context.repo, issue_number: number };
              const comments = await github.paginate(github.rest.issues.listComments, issue);
              const earlier = comments.find((c) => c.user.login === 'github-actions[bot]' && c.body.startsWith(marker));
              if (earlier) await github.rest.issues.updateComment({ ...context.repo, comment_id: earlier.id, body });
              else await github.rest.issues.createComment({ ...issue, body });
            }
