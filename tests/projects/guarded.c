double guarded(int n, const double *p, double *end) {
    double sum = 0;
#pragma omp parallel for ordered
    for (int i = 1; i < n; i++) {
#pragma omp atomic
        sum += p[i];
#pragma omp ordered
        end[i] = end[i - 1] + i;
    }
    return sum;
}
