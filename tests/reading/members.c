typedef struct {
    int width, height;
} Size;

struct Image {
    long count;
    Size size;
    struct Image *next;
    unsigned dirty : 1;
};

Size origin;

long area(const struct Image *image) {
    long total = 0;
    for (int i = 0; i < image->size.height; i++)
        total += image->next->count + origin.width + image->dirty;
    return total;
}
