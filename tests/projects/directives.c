// Each `for` that says `clauses:` gets that directive, and `none` gets none.
#include <stdio.h>

enum { N = 400, M = 24 };
static double grid[N][M], out[N], shared_work[M];
static int level[N], place[N], start[N + 1], last_seen;

static void fill(double *to, int n, double x) {
    for (int k = 0; k < n; k++) to[k] = x + k;
}
static void fill_global(double x) {
    for (int k = 0; k < M; k++) shared_work[k] = x + k;
}

void work_arrays(int m) {
    double line[M], t;
    int j;
    for (int i = 0; i < N; i++) { // clauses: private(j, line, t)
        line[0] = i;
        for (j = 1; j < m; j++) line[j] = line[j - 1] + grid[i][j];
        t = 0;
        for (j = 0; j < m; j++) t += line[m - 1 - j] * j;
        out[i] = t;
    }
}
void filled_by_callee(void) {
    double line[M];
    for (int i = 0; i < N; i++) { // clauses: private(line)
        fill(line, M, out[i]);
        out[i] = line[1] * line[M - 1];
    }
    for (int i = 0; i < N; i++) { // none
        fill_global(out[i]);
        out[i] = shared_work[2];
    }
}
void half_filled(void) {
    double line[M] = {0};
    for (int i = 0; i < N; i++) { // none
        for (int j = 0; j < M / 2; j++) line[j] = i;
        out[i] += line[M / 2];
        line[M / 2] = i;
    }
}
long reductions(int limit) {
    long sum = 0;
    int most = 0, any = 0, clipped = 0, hit = -1, bins[8] = {0}, k = 0;
    short least = 999;
    for (int i = 0; i < N; i++) { // clauses: lastprivate(conditional:hit) linear(k:3) reduction(+:bins, sum) reduction(max:most) reduction(min:least) reduction(|:any, clipped)
        short own = level[i];
        sum += level[i] + k;
        if (level[i] > most) most = level[i];
        if (own < least) least = own;
        any = any || level[i] == 17;
        if (level[i] > limit) clipped = 1;
        if (level[i] % 50 == 3) hit = i;
        bins[level[i] & 7]++;
        k += 3;
    }
    return sum + most + any + clipped + hit + least + 1000L * bins[3] + k;
}
int last_values(void) {
    int i, doubled = 0;
    for (i = 0; i < N; i++) { // clauses: lastprivate(doubled, i, last_seen)
        doubled = 2 * level[i];
        last_seen = doubled + 1;
        level[i] = last_seen % 101;
    }
    return i + doubled;
}
int nearest(void) {
    int best = 1000, where = -1;
    for (int i = 0; i < N; i++) // none
        if (level[i] < best) { best = level[i]; where = i; }
    return where;
}
void through_tables(double **rows, double *restrict entries) {
    for (int i = 0; i < N; i++) // clauses:
        for (int j = 0; j < M; j++) rows[i][j] = rows[i][j] / 2 + i;
    for (int i = 0; i < N; i++) out[place[i]] = level[i] * out[place[i]] + 1; // clauses:
    for (int i = 0; i < N; i++) // clauses:
        for (int k = start[i]; k < start[i + 1]; k++) entries[k] = i;
    for (int i = 1; i < N; i++) // none
        for (int j = 0; j < M; j++) rows[i][j] += rows[i - 1][j];
}
void guards(int pivot) {
    for (int i = 0; i < N; i++) { // clauses:
        if (i == pivot) continue;
        for (int j = 0; j < M; j++) grid[i][j] -= grid[pivot][j];
    }
    for (int i = 4; i < N; i++) out[i] = out[i - 4] / 2 + 1; // clauses: safelen(4)
    for (int i = 0; (i < pivot) & (i < N); i++) out[i] += 1; // none
}

int main(void) {
    static double *rows[N], entries[3 * N];
    for (int i = 0; i < N; i++) {
        level[i] = i * 37 % 211, place[i] = i * 7 % N, start[i + 1] = start[i] + i % 3, rows[i] = grid[N - 1 - i];
        for (int j = 0; j < M; j++) grid[i][j] = (i + 3 * j) % 13;
    }
    work_arrays(M - 2), filled_by_callee(), half_filled();
    printf("%ld\n", reductions(200));
    printf("%d\n", last_values());
    printf("%d %d\n", last_seen, nearest());
    through_tables(rows, entries), guards(9);
    for (int i = 0; i < N; i++) printf("%a %a %a\n", out[i], grid[i][i % M], entries[i]);
}
