package dev.loopopt.agent.load;

/**
 * What a raw scan found in a method that has loops.
 *
 * @param position the method's number in its class file
 * @param works a loop touches a primitive array, computes, or passes an {@code int} to a call
 * @param numeric a loop looks so much like a kernel that it gets its site before it is hot
 * @param brief every loop is innermost and walks an array or a string, so a call ends soon
 */
record MethodShape(
    int position, String name, int codeLength, boolean works, boolean numeric, boolean brief) {}
