struct Guard {
    virtual ~Guard();
};

void step(int);

int first_failure(int count) {
    for (int i = 0; i < count; i++) {
        try {
            Guard guard;
            step(i);
        } catch (int code) {
            return code;
        }
    }
    throw count;
}
