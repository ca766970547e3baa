/** Programs for the tests of the command line. */
package programs.cli;
