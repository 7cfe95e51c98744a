double grid[8][16][32];
struct tile { int size; float cell[4][8]; float rest[4]; };
struct packet { int size; float data[4]; };

void declared(int nz, int ny, int nx) {
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 1; x < nx; x++)
                grid[z][y][x - 1] += z;
}

void variable(int n, int m, int lo, int hi, double a[n][m]) {
    for (int i = 0; i < n; i++)
        for (int j = lo; j < hi; j++)
            a[i][j] = i;
}

void flat(int n, long m, int lo, int hi, double *a) {
    for (long i = 0; i < n; i++)
        for (int j = lo; j < hi; j++)
            (a + i * m)[j] = i;
}

void through_a_row(int n, int m) {
    for (int z = 0; z < n; z++) {
        double *row = grid[z][0];
        for (int x = 0; x < m; x++)
            row[x] = z;
    }
}

void member(struct tile *t, int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            t->cell[i][j] = i;
}

void trailing_member(struct packet *p, int n, int m) {
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            p[i].data[j] = i;
}

void overrun(int nz, int ny) {
    for (int z = 0; z < nz; z++)
        for (int y = 0; y < ny; y++)
            for (int x = 0; x <= 32; x++)
                grid[z][y][x] = z;
}

void rows(double **u, const int *start, int n) {
    for (int j = 0; j < n; j++)
        for (int i = start[j]; i < start[j + 1]; i++)
            u[i][j] = u[i][j - 1];
}
