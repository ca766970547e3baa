/** Single passes over bytes, text, pixels and samples. */
package samples.scans;
