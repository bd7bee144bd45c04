// Appended to a kernel's source, so that the host sizes its launches by what the compiler saw. The
// runner puts the macro's name in the place of the word in capitals.
kernel void clrunner_read_macro(global int* clrunner_value) {
#ifdef MACRO
    *clrunner_value = MACRO;
#endif
}
