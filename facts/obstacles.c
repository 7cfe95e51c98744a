/* Loops that have no plain count or stride, each for another reason. */

struct vector { int *items; int length; };
struct node { struct node *next; int weight; };

void clear(struct vector *v) {
    for (int i = 0; i < v->length; i++)
        v->items[i] = 0;
}

void histogram(int *bins, const unsigned char *data, int n) {
    for (int i = 0; i < n; i++)
        bins[data[i]]++;
}

int keep_positive(int *out, const int *in, int n) {
    int kept = 0;
    for (int i = 0; i < n; i++)
        if (in[i] > 0)
            out[kept++] = in[i];
    return kept;
}

int total_weight(const struct node *node) {
    int total = 0;
    for (; node; node = node->next)
        total += node->weight;
    return total;
}
