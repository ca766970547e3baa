/** Loop nests from numerics, imaging and dynamic programming. */
package samples.nests;
