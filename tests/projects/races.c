#include <omp.h>
double total, own, a[100], b[100][100];
#pragma omp threadprivate(own)
static void add(double x) { total += x; }
static void add_own(double x) { own += x; }

void racy(int n, double *p, const int *index) {
    double t, sum = 0;
    int j;
#pragma omp parallel for
    for (int i = 0; i < n; i++) { t = p[i]; p[i] = t * t; }
#pragma omp parallel for private(t)
    for (int i = 0; i < n; i++) sum += p[i];
#pragma omp parallel for
    for (int i = 0; i < 100; i++)
        for (j = 0; j < 100; j++) b[i][j] = sum;
#pragma omp parallel for collapse(2)
    for (int i = 0; i < 100; i++)
        for (int k = 1; k < 100; k++) b[i][k] += b[i][k - 1];
#pragma omp simd safelen(8)
    for (int i = 4; i < n; i++) p[i] = p[i - 4];
#pragma omp parallel for
    for (int i = 0; i < n; i++) add(p[i]);
#pragma omp parallel for
    for (int i = 0; i < n; i++) a[index[i]] += 1;
}

void safe(int n, double *p) {
    double t, sum = 0;
#pragma omp parallel private(t)
    {
        double mine = 0;
#pragma omp for reduction(+ : sum)
        for (int i = 0; i < n; i++) { t = p[i]; sum += t; mine += t; add_own(t); }
        int me = omp_get_thread_num();
#pragma omp for
        for (int i = 0; i < n; i++) a[me] += mine;
    }
#pragma omp simd safelen(4)
    for (int i = 4; i < n; i++) p[i] = p[i - 4] + sum;
#if 0
#pragma omp parallel for
#endif
    for (int i = 1; i < n; i++) p[i] += p[i - 1];
}
