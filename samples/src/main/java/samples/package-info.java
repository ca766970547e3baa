/** Programs with hot loops, and a runner that times one. */
package samples;
